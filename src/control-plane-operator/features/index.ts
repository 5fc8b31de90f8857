import { core } from '../core';
import type { Feature } from '../framework';
import { dayTwo } from './day-two';
import { machines } from './machines';
import { oauth } from './oauth';
import { olm } from './olm';
import { workers } from './workers';

/** In the order in which they are reconciled, and torn down. */
export const FEATURES: readonly Feature[] = [...core, oauth, ...workers, olm, ...machines, ...dayTwo];
