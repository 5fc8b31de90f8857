import { core } from '../core';
import type { Feature } from '../framework';

/** In the order in which they are reconciled, and torn down. */
export const FEATURES: readonly Feature[] = [...core];
