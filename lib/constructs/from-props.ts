import type * as z from 'zod';
import { ACKNOWLEDGE_ANNOTATION, API_VERSIONS, type OperatorType } from '../api/group';
import { isObject, type JsonObject, merged } from '../util/json';
import { nearMiss } from '../util/near-miss';
import { nodePoolSpec } from '../api/node-pool';
import { poolPlatform } from '../api/node-pool-platforms';
import { type FieldPath, formatPath, type Locate } from '../util/problems';
import { openShiftReleaseImage } from '../api/releases';
import { STRATEGY_OPTION_KEYS } from '../api/services';
import { SERVICE_NAMES, PLATFORM_KEYS } from '../api/names';
import type { HostedClusterObject, PlatformType, Release } from '../api/types.generated';
import type { Written } from '../checks/declaration';
import type { HostedClusterStackProps, NodePoolOptions, Strategies, Strategy } from './cluster-props';

const POOL_FIELDS = Object.keys(nodePoolSpec.shape);
const MACHINE_FIELDS = Object.values<z.ZodOptional<z.ZodObject>>(poolPlatform.shape).flatMap((field) =>
  Object.keys(field.unwrap().shape ?? {}),
);

/** Known fields go by exact name. An unknown one goes beside the field that it resembles, to be reported as a typo. */
const isPoolField = (key: string): boolean =>
  POOL_FIELDS.includes(key) || (!MACHINE_FIELDS.includes(key) && nearMiss(key, POOL_FIELDS) !== undefined);

function releaseOf(release: string | Release | undefined, operator: OperatorType): Release | undefined {
  if (typeof release !== 'string') return release;
  if (operator === 'BuiltIn') return { version: release };
  return { image: /^\d+\.\d+\.\d+(-[\w.]+)?$/.test(release) ? openShiftReleaseImage(release) : release };
}

/** Puts a platform's own fields under its key. With no such key they stay put, and are reported there. */
function platformOf(type: PlatformType | undefined, fields: JsonObject): JsonObject {
  const key = type && Object.hasOwn(PLATFORM_KEYS, type) ? PLATFORM_KEYS[type] : undefined;
  return key && Object.keys(fields).length > 0 ? { type, [key]: fields } : { type, ...fields };
}

function strategyOf({ type, ...options }: Strategy, address: string | undefined): JsonObject {
  const all = type === 'NodePort' && address ? merged({ address }, options) : options;
  return Object.keys(all).length > 0 ? { type, [STRATEGY_OPTION_KEYS[type] ?? 'route']: all } : { type };
}

function serviceEntries(services: Strategies, nodePortAddress: string | undefined): JsonObject[] {
  const api = services.APIServer;
  const address = nodePortAddress ?? (api?.type === 'NodePort' ? api.address : undefined);
  const given = Object.entries(services).filter(([, strategy]) => strategy);
  return given.map(([service, strategy]) => ({ service, servicePublishingStrategy: strategyOf(strategy, address) }));
}

/** The path of a field among the props, as far as they flatten the object. */
function propPath([root, field, ...rest]: FieldPath): FieldPath {
  if (field === undefined) return [];
  if (root === 'metadata') {
    if (rest[0] === ACKNOWLEDGE_ANNOTATION) return ['acknowledge'];
    return field === 'name' || field === 'namespace' ? [field] : [root, field, ...rest];
  }
  if (field === 'release' && rest[0] !== 'images') return [field];
  const isPlatformKey = Object.values<unknown>(PLATFORM_KEYS).includes(rest[0]) && rest.length > 0;
  return field === 'platform' && isPlatformKey ? [field, ...rest.slice(1)] : [field, ...rest];
}

function locateInCluster(path: FieldPath, given: readonly string[]): FieldPath {
  const [field, index, , ...rest] = propPath(path);
  if (field !== 'services') return propPath(path);
  const service = typeof index === 'number' ? (given[index] ?? []) : [];
  const inStrategy = rest.filter((step) => !Object.values<unknown>(STRATEGY_OPTION_KEYS).includes(step));
  return ['publishing', 'services', service, inStrategy].flat();
}

/** The HostedCluster that props describe. Nothing is checked here: whatever is wrong flows into it, and is found there. */
export function clusterFromProps(id: string, props: HostedClusterStackProps): Written {
  const { management, name = id, namespace = management.clusterNamespace, metadata, ...more } = props;
  const { acknowledge, adopt, upstreamSpec, platform, publishing: given, release, nodePools, ...spec } = more;
  const { services, ...publishing } = given ?? {};
  const { type, ...platformFields } = platform ?? {};
  const operator = management.operatorType;
  const hasNoNamespace = namespace === '' && adopt && operator === 'Upstream';
  const entries = serviceEntries(services ?? {}, publishing.nodePortAddress);
  // The defaults follow the entries that were given.
  const order = [...new Set([...entries.map(({ service }) => String(service)), ...SERVICE_NAMES])];
  const acknowledged = acknowledge?.length ? { annotations: { [ACKNOWLEDGE_ANNOTATION]: acknowledge.join(',') } } : {};
  const declared = {
    ...spec,
    release: releaseOf(release, operator),
    platform: platformOf(type, platformFields),
    services: entries,
    publishing: Object.keys(publishing).length > 0 ? publishing : undefined,
  };
  return {
    form: adopt ? 'object' : 'props',
    locate: (path) => ({ path: formatPath(locateInCluster(path, order)) }),
    value: {
      apiVersion: API_VERSIONS[operator],
      kind: 'HostedCluster',
      metadata: { ...merged(metadata ?? {}, acknowledged), name, namespace: hasNoNamespace ? undefined : namespace },
      spec: merged(declared, upstreamSpec),
    },
  };
}

/** The NodePool that props describe. `prefix` is where they stand among their construct's. */
export function poolFromProps(
  id: string,
  options: NodePoolOptions,
  cluster: HostedClusterObject,
  prefix: FieldPath,
): Written {
  const { name = `${cluster.metadata.name}-${id}`, release, metadata, upstreamSpec, ...fields } = options;
  const operator = cluster.apiVersion === API_VERSIONS.Upstream ? 'Upstream' : 'BuiltIn';
  const entries = Object.entries(fields);
  const common = entries.filter(([key]) => isPoolField(key));
  const machines = Object.fromEntries(entries.filter((entry) => !common.includes(entry)));
  const locate: Locate = (path) => {
    const inPool = propPath(path);
    return { path: formatPath([...prefix, ...(inPool[0] === 'platform' ? inPool.slice(1) : inPool)]) };
  };
  const spec = {
    ...Object.fromEntries(common),
    clusterName: cluster.metadata.name,
    release: releaseOf(release, operator),
    platform: platformOf(cluster.spec.platform.type, machines),
  };
  return {
    form: 'props',
    locate,
    value: {
      apiVersion: cluster.apiVersion,
      kind: 'NodePool',
      metadata: { ...(isObject(metadata) && metadata), name, namespace: cluster.metadata.namespace },
      spec: merged(spec, upstreamSpec),
    },
  };
}
