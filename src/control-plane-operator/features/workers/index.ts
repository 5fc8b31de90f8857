import type { Feature } from '../../framework';
import { addOns } from './add-ons';
import { ignition } from './ignition';
import { konnectivity } from './konnectivity';

/** Apart, so that a wait or a fault in one leaves the others working. */
export const workers: readonly Feature[] = [konnectivity, ignition, addOns];
