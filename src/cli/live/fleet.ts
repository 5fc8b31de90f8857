import { openShiftVersionOf } from '../../../lib/api/releases';
import { wayLabel } from '../../../lib/publishing/describe';
import { table } from '../../../lib/publishing/table';
import { groupBy } from '../../../lib/reachability/resources';
import type { NodePool } from '../../runtime/api-kinds';
import { conditionsOf, isFailing, listOfBoth, type LiveCluster, liveClusters, oneLine } from './clusters';
import type { ManagementApi } from './management';

export interface ClusterStatus {
  readonly namespace: string;
  readonly name: string;
  readonly operator: string;
  /** The last release that was fully rolled out. */
  readonly version: string | null;
  readonly desiredVersion: string | null;
  readonly platform: string;
  readonly access: string;
  /** How people reach the API server. */
  readonly api: string;
  readonly nodes: { readonly ready: number; readonly desired: number };
  readonly state: 'Available' | 'Degraded' | 'Unavailable' | 'Paused' | 'Deleting';
  readonly failing: readonly { object: string; type: string; reason: string; message: string }[];
}

function stateOf({ object }: LiveCluster): ClusterStatus['state'] {
  const is = (type: string, status: string): boolean =>
    conditionsOf(object).some((each) => each.type === type && each.status === status);
  if (object.metadata.deletionTimestamp) return 'Deleting';
  if (!is('Available', 'True')) return 'Unavailable';
  if (is('Degraded', 'True')) return 'Degraded';
  return is('ReconciliationActive', 'False') ? 'Paused' : 'Available';
}

function statusOf(cluster: LiveCluster, pools: readonly NodePool[]): ClusterStatus {
  const { object, plan } = cluster;
  const { release } = object.spec;
  const { desired, history } = object.status?.version ?? {};
  const sum = (count: (pool: NodePool) => number | undefined): number =>
    pools.reduce((total, pool) => total + (count(pool) ?? 0), 0);
  const failing = [object, ...pools].flatMap((each) =>
    conditionsOf(each)
      .filter(isFailing)
      .map(({ type, reason, message }) => ({ object: `${each.kind}/${each.metadata.name}`, type, reason, message })),
  );
  return {
    namespace: plan.namespace,
    name: plan.name,
    operator: plan.operator,
    version: history?.find(({ state }) => state === 'Completed')?.version ?? null,
    desiredVersion: release?.version ?? openShiftVersionOf(release?.image ?? '') ?? desired?.version ?? null,
    platform: plan.platform,
    access: plan.access,
    api: wayLabel(plan, 'externalUser', 'APIServer'),
    nodes: {
      // Upstream's `replicas` already counts only the nodes that are available.
      ready: sum(({ status }) => (plan.operator === 'Upstream' ? status?.replicas : status?.readyReplicas)),
      desired: sum(({ spec, status }) => spec.replicas ?? Math.max(spec.autoScaling?.min ?? 0, status?.replicas ?? 0)),
    },
    state: stateOf(cluster),
    failing,
  };
}

export async function fleetStatus(api: ManagementApi, namespace?: string): Promise<ClusterStatus[]> {
  const [clusters, pools = []] = await Promise.all([
    liveClusters(api, namespace),
    listOfBoth<NodePool>(api, 'NodePool', namespace),
  ]);
  const byCluster = groupBy(pools, ({ apiVersion, metadata, spec }) => [
    `${apiVersion} ${metadata.namespace}/${spec.clusterName}`,
  ]);
  return clusters
    .map((cluster) =>
      statusOf(
        cluster,
        byCluster.get(`${cluster.object.apiVersion} ${cluster.plan.namespace}/${cluster.plan.name}`) ?? [],
      ),
    )
    .toSorted((a, b) => (`${a.namespace} ${a.name}` < `${b.namespace} ${b.name}` ? -1 : 1));
}

function rowOf({
  namespace,
  name,
  operator,
  version,
  desiredVersion,
  platform,
  access,
  api,
  nodes,
  state,
}: ClusterStatus): string[] {
  const versions =
    desiredVersion && version !== desiredVersion ? `${version ?? 'none'} > ${desiredVersion}` : (version ?? '');
  const mode = `${platform} ${access}, ${api.split(' > ').at(-1)}`;
  return [namespace, name, operator, versions, mode, `${nodes.ready}/${nodes.desired}`, state].map(oneLine);
}

export function fleetAsText(fleet: readonly ClusterStatus[]): string {
  const heading = ['NAMESPACE', 'NAME', 'OPERATOR', 'VERSION', 'MODE', 'NODES', 'STATE'];
  const failing = fleet.flatMap(({ namespace, name, failing: all }) =>
    all.map(({ object, type, reason, message }) => [
      `${namespace}/${name}`,
      object.startsWith('NodePool') ? object : '',
      type,
      oneLine(message || reason),
    ]),
  );
  const lines = [
    ...table([heading, ...fleet.map(rowOf)], ''),
    ...(failing.length > 0 ? ['', 'Failing conditions', ...table(failing, '  ')] : []),
  ];
  return `${lines.join('\n')}\n`;
}
