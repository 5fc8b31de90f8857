import type { HostedClusterStatus } from '../../lib/api/types.generated';
import {
  condition,
  findCondition,
  isFault,
  mergeConditions,
  recordEvent,
  writeStatus,
  type Condition,
  type HostedCluster,
  type HostedControlPlane,
} from '../runtime';
import type { ClusterContext, ManagementFeature } from './feature';

/** The conditions whose changes are also events. */
const ANNOUNCED = ['ValidConfiguration', 'Available', 'Degraded'];

const isOwn = ({ type }: Condition): boolean => type === 'ValidConfiguration' || type === 'ReconciliationActive';

/** A HostedCluster's status before a reconcile: its control plane's, with this operator's own parts as they were. */
export function draftStatus(
  cluster: HostedCluster,
  hcp: HostedControlPlane | undefined,
  features: readonly ManagementFeature[],
): HostedClusterStatus {
  const stored = cluster.status as Record<string, unknown> | undefined;
  const exported = features
    .flatMap((feature) => Object.keys(feature.exports ?? {}))
    .map((field) => [field, stored?.[field]]);
  const waiting = 'Waiting for the control plane operator.';
  const conditions = [
    condition('Available', false, 'WaitingForAvailable', waiting),
    condition('Progressing', true, 'Waiting', waiting),
    condition('Degraded', false),
    ...(hcp?.status?.conditions ?? []),
    ...(cluster.status?.conditions?.filter(isOwn) ?? []),
  ];
  return structuredClone({ ...hcp?.status, ...Object.fromEntries(exported), conditions }) as HostedClusterStatus;
}

/** Writes the status if it differs, with an event for each condition of note that has changed. */
export async function publishStatus(
  { client, cluster, status }: ClusterContext,
  updates: readonly Condition[],
): Promise<void> {
  const latest = [...new Map([...(status.conditions ?? []), ...updates].map((entry) => [entry.type, entry])).values()];
  const stored = cluster.status?.conditions?.filter(({ type }) => latest.some((entry) => entry.type === type));
  const conditions = mergeConditions(stored, latest, cluster.metadata.generation);
  if (!(await writeStatus(client, cluster, { ...status, conditions }))) return;
  for (const { type, status: now, reason, message } of conditions.filter(({ type }) => ANNOUNCED.includes(type))) {
    const [before, isBad] = [findCondition(cluster, type)?.status, isFault({ type, status: now })];
    // A new cluster is not yet available, and not degraded: neither is news.
    if (before === now || (before === undefined && (type === 'Available' || !isBad))) continue;
    const event = isBad
      ? { type: 'Warning' as const, reason, message }
      : { type: 'Normal' as const, reason: type, message: `${type} is now ${now}.` };
    await recordEvent(client, cluster, event);
  }
}
