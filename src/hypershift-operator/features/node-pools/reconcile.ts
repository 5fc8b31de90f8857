import { completedVersion, pauseLeftMs } from '../../../control-plane-operator/contract';
import {
  DEFINITION_KEY,
  exchangeName,
  NODE_POOL_LABEL,
  type PoolReport,
  REPORT_KEY,
} from '../../../node-pools/definition';
import {
  type Condition,
  condition,
  ConfigMap,
  hashOf,
  type HostedCluster,
  keyOf,
  mergeConditions,
  type NodePool,
  Secret,
  writeStatus,
} from '../../../runtime';
import type { Management } from '../../feature';
import { definePool, InvalidPool } from './define';
import { conditionsIn, countsIn } from './status';

export const poolSet = (key: string): string => `node-pool/${key}`;

/** Hands the pool to its control plane and reports back. Resolves with how long a pause still holds. */
export async function reconcilePool(management: Management, pool: NodePool): Promise<number> {
  const { client, clusters, controlPlanes } = management;
  const { name, namespace, generation } = pool.metadata;
  const publish = (updates: Condition[], fields: NodePool['status'] = {}): Promise<boolean> =>
    writeStatus(client, pool, { ...fields, conditions: mergeConditions(pool.status?.conditions, updates, generation) });

  const cluster = clusters.get(pool.spec.clusterName, namespace);
  const home = cluster && management.namespaceOf(cluster);
  const hcp = home === undefined ? undefined : controlPlanes.get(pool.spec.clusterName, home);
  if (!cluster || !home || !hcp) {
    const [reason, state] = cluster
      ? ['WaitingForControlPlane', 'has no control plane yet']
      : ['ClusterNotFound', 'does not exist'];
    const message = `The HostedCluster ${namespace}/${pool.spec.clusterName} ${state}.`;
    await publish(['Ready', 'ValidGeneratedPayload'].map((type) => condition(type, false, reason, message)));
    return 0;
  }

  const text = (await client.get(ConfigMap, { name: exchangeName(name), namespace: home }))?.data?.[REPORT_KEY];
  const report = text === undefined ? undefined : (JSON.parse(text) as PoolReport);
  const pauseMs = Math.max(pauseLeftMs(pool.spec.pausedUntil), pauseLeftMs(cluster.spec.pausedUntil));
  // The pool is held to the spec that its control plane has accepted, and to the version that it has reached.
  const release = { ...hcp.spec.release, version: completedVersion(hcp) ?? hcp.spec.release?.version };
  const handed =
    pauseMs > 0 ? undefined : await handOver(management, pool, { ...cluster, spec: { ...hcp.spec, release } }, home);
  const updates = [
    condition('ReconciliationActive', pauseMs === 0, pauseMs === 0 ? undefined : 'ReconciliationPaused'),
    ...(handed ? [handed.validity] : []),
    ...conditionsIn(pool, report, handed?.digest === undefined || handed.digest === report?.observed),
  ];
  await publish(updates, report && countsIn(report, home));
  return pauseMs;
}

/** After a fault the last good definition stays, so that machines can still join. */
async function handOver(
  { client, applier }: Management,
  pool: NodePool,
  cluster: HostedCluster,
  namespace: string,
): Promise<{ validity: Condition; digest?: string }> {
  try {
    const definition = await definePool(client, pool, cluster);
    const metadata = { name: exchangeName(definition.name), namespace, labels: { [NODE_POOL_LABEL]: definition.name } };
    const stringData = { [DEFINITION_KEY]: JSON.stringify(definition) };
    await applier.sync(poolSet(keyOf(pool.metadata)), [{ ...Secret.type, metadata, stringData }]);
    return { validity: condition('ValidConfiguration', true), digest: hashOf(definition) };
  } catch (error) {
    if (!(error instanceof InvalidPool)) throw error;
    return { validity: condition('ValidConfiguration', false, error.reason, error.message) };
  }
}
