// What a declaration must say before the built-in operator runs a cloud's controllers or makes machines.
import { MAX_LABEL_LENGTH } from '../api/hostnames';
import { valueAt } from '../util/json';
import { PLATFORM_KEYS } from '../api/names';
import type { HostedClusterSpec, NodePoolSpec, PlatformType } from '../api/types.generated';
import { findCloud, hasProvider, PLATFORMS } from '.';
import type { CloudController, Fields } from './platform';

/** The longest infraID that fits the labels and tags of a platform's machines. */
export const longestInfraId = (type: PlatformType): number =>
  hasProvider(type) ? (PLATFORMS[type].needs.longestInfraId ?? MAX_LABEL_LENGTH) : Infinity;

type Platform = (HostedClusterSpec | NodePoolSpec)['platform'];

const has = (platform: Platform, field: string): boolean =>
  field.split('|').some((path) => valueAt(platform, [PLATFORM_KEYS[platform.type] ?? '', ...path.split('.')]));

const lacking = (platform: Platform, fields: Fields): string[] =>
  fields.filter((field) => !has(platform, field)).map((field) => field.replace('|', ' or '));

/** What a controller lacks. Undefined if the cluster does not ask for it. */
export function lackingForController({ platform }: HostedClusterSpec, name: CloudController): string[] | undefined {
  const [identity, ...rest] = findCloud(platform.type)?.needs[name] ?? [];
  return identity && has(platform, identity) ? lacking(platform, rest) : undefined;
}

export const runsController = (spec: HostedClusterSpec, name: CloudController): boolean =>
  lackingForController(spec, name)?.length === 0;

/** A pool with no block for its platform leaves its machines to the user. */
export const asksForMachines = ({ platform }: NodePoolSpec): boolean =>
  hasProvider(platform.type) && valueAt(platform, [PLATFORM_KEYS[platform.type]]) !== undefined;

/** What to set before Cluster API can make a pool's machines. Undefined if nothing is missing. */
export function missingForMachines(pool: NodePoolSpec, cluster: HostedClusterSpec): string | undefined {
  const { type } = pool.platform;
  if (!hasProvider(type)) return undefined;
  if (type !== cluster.platform.type) return "give the pool its cluster's platform";
  const { subnet, ...needs } = PLATFORMS[type].needs;
  const subnetField = subnet && !has(cluster.platform, subnet[1]) ? [subnet[0]] : [];
  const ofPool = lacking(pool.platform, [...needs.pool, ...subnetField]);
  const ofCluster = [
    ...lacking(cluster.platform, needs.cluster),
    ...(lackingForController(cluster, 'cloudController') ?? []),
  ];
  const parts = [
    ...(needs.other?.(cluster) ?? []),
    ...(ofPool.length > 0 ? [`${ofPool.join(', ')} on the pool`] : []),
    ...(ofCluster.length > 0 ? [`${[...new Set(ofCluster)].join(', ')} on the cluster's platform`] : []),
  ];
  return parts.length > 0 ? `set ${parts.join(', and ')}` : undefined;
}

export const getsMachines = (pool: NodePoolSpec, cluster: HostedClusterSpec): boolean =>
  asksForMachines(pool) && missingForMachines(pool, cluster) === undefined;

/** Karpenter's nodes of each architecture boot as members of a pool of this name. */
export const autoNodePoolName = (arch: string): string => `auto-node.${arch}`;
