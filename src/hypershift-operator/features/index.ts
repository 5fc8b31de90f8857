import type { ManagementFeature } from '../feature';
import { core } from '../core';

/** In the order in which their hooks and deletion steps run. */
export const FEATURES: readonly ManagementFeature[] = [...core];
