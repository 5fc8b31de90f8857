import type { ManagementFeature } from '../feature';
import { credentials } from './credentials';
import { edge } from './edge';
import { fleetMetrics } from './fleet-metrics';
import { sharedIngressMembership } from './shared-ingress-membership';

/** What every cluster has. */
export const core: readonly ManagementFeature[] = [credentials, edge, sharedIngressMembership, fleetMetrics];
