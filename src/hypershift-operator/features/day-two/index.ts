import type { ManagementFeature } from '../../feature';
import { backup } from './backup';
import { breakGlass } from './break-glass';
import { deletionProtection } from './deletion-protection';
import { hibernation } from './hibernation';
import { upgrades } from './upgrades';

/** They come before any feature that deletes: protection may forbid that, and a sleeping cluster cannot help with it. */
export const dayTwo: readonly ManagementFeature[] = [deletionProtection, hibernation, upgrades, backup, breakGlass];
