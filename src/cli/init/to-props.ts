import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, withoutNulls } from '../../../lib/util/json';
import { annotatedSchema, type JsonSchema } from '../../../lib/api/json-schema';
import { KINDS } from '../../../lib/api/kinds';
import { FIXED_SETTINGS_ANNOTATION } from '../../../lib/api/protection';
import { PLATFORM_KEYS } from '../../../lib/api/names';
import { openShiftReleaseImage, openShiftVersionOf } from '../../../lib/api/releases';
import type * as api from '../../../lib/api/types.generated';
import type { HostedClusterStackProps } from '../../../lib/constructs/cluster-props';
import { clusterFromProps, poolFromProps } from '../../../lib/constructs/from-props';
import type { DeclaredCluster } from '../../../lib/checks/documents';
import { traitsOf } from '../../../lib/publishing/platforms';
import { listedServices } from '../../../lib/checks/rules/rule';

/** The part of a value that the types describe. */
function modelled<T>(value: T, schema: JsonSchema | undefined): T {
  if (Array.isArray(value)) return value.map((item) => modelled(item, schema?.items)) as T;
  const fields = schema?.properties;
  if (!isObject(value) || !fields) return value;
  const known = Object.entries(value).filter(([key]) => Object.hasOwn(fields, key));
  return Object.fromEntries(known.map(([key, field]) => [key, modelled(field, fields[key])])) as T;
}

/** What must be merged into `made` to give `wanted`. */
function remainder(wanted: unknown, made: unknown): unknown {
  if (isDeepStrictEqual(wanted, made)) return undefined;
  if (!isObject(wanted) || !isObject(made)) return wanted;
  return withoutNulls(
    Object.fromEntries(Object.entries(wanted).map(([key, field]) => [key, remainder(field, made[key])])),
  );
}

/** A list in `upstreamSpec` replaces the whole of a prop's, so editing that prop would change nothing. */
function replacesList(rest: unknown, prop: unknown): boolean {
  if (Array.isArray(rest)) return prop !== undefined;
  return isObject(rest) && isObject(prop) && Object.keys(rest).some((key) => replacesList(rest[key], prop[key]));
}

function releaseProp({ version, image, ...more }: api.Release = {}): unknown {
  if (Object.keys(more).length > 0) return { version, image, ...more };
  const inTag = image && openShiftVersionOf(image);
  return inTag && openShiftReleaseImage(inTag) === image ? inTag : (image ?? version);
}

function ownFields(platform: { readonly type: api.PlatformType }): JsonObject {
  return ((platform as JsonObject)[PLATFORM_KEYS[platform.type] ?? ''] ?? {}) as JsonObject;
}

function metadataProp({ labels, annotations: all, finalizers }: api.ObjectMetadata): JsonObject | undefined {
  // Synthesis writes this one afresh.
  const { [FIXED_SETTINGS_ANNOTATION]: _settings, ...others } = all ?? {};
  const annotations = Object.keys(others).length > 0 ? others : undefined;
  return (labels ?? annotations ?? finalizers) ? { labels, annotations, finalizers } : undefined;
}

/** Props have no words for retired services, nor for strategies that only upstream's API lets a platform have. */
function servicesProp(spec: api.HostedClusterSpec): JsonObject | undefined {
  const listed = listedServices(spec);
  const typed = traitsOf(spec.platform).strategies.BuiltIn;
  const fits = listed.every(({ service, strategy }) => typed?.[service].some((type) => type === strategy.type));
  if (!fits || listed.length !== spec.services?.length) return undefined;
  return Object.fromEntries(
    listed.map(({ service, strategy: { type, route, loadBalancer, nodePort } }) => [
      service,
      { type, ...route, ...loadBalancer, ...nodePort },
    ]),
  );
}

function poolProps(pool: api.NodePoolObject, { cluster, pools }: DeclaredCluster): [string, JsonObject] {
  const { clusterName, platform, release, ...spec } = modelled(pool, annotatedSchema(KINDS.NodePool.schema)).spec;
  const { name, namespace } = pool.metadata;
  if (namespace !== cluster.metadata.namespace)
    throw new Error(`only one of the NodePool ${name} and its HostedCluster names a namespace: write it in both`);
  const hasPrefix = name.startsWith(`${clusterName}-`);
  const isTaken = pools.some(({ metadata }) => metadata.name === `${clusterName}-${name}`);
  const key = hasPrefix ? name.slice(clusterName.length + 1) : isTaken ? `${name}_pool` : name;
  const props = withoutNulls({
    name: hasPrefix ? undefined : name,
    metadata: metadataProp(pool.metadata),
    release: releaseProp(release) as string,
    ...spec,
    ...ownFields(platform),
  });
  return [
    key,
    { ...props, upstreamSpec: remainder(pool.spec, withoutNulls(poolFromProps(key, props, cluster, []).value.spec)) },
  ];
}

/** The props, but for `management`, that synthesize exactly this cluster. What no prop can say goes into `upstreamSpec`. */
export function toProps(declared: DeclaredCluster): JsonObject {
  const { cluster, plan, pools } = declared;
  const typed = modelled(cluster, annotatedSchema(KINDS.HostedCluster.schema)).spec;
  const { platform, release, services: _services, publishing, ...spec } = typed;
  const services = servicesProp(cluster.spec);
  const management = { operatorType: plan.operator, clusterNamespace: plan.namespace };
  const withRemainder = (fields: JsonObject): JsonObject => {
    const props = withoutNulls({
      adopt: true,
      name: plan.name,
      namespace: cluster.metadata.namespace ?? '',
      metadata: metadataProp(cluster.metadata),
      release: releaseProp(release),
      platform: { type: platform.type, ...ownFields(platform) },
      publishing: (publishing ?? services) && { ...publishing, services },
      ...fields,
    });
    const made = clusterFromProps(plan.name, { ...props, management } as HostedClusterStackProps).value.spec;
    // A built-in cluster gets this block in any case.
    const implied = publishing && { publishing: {} };
    return { ...props, upstreamSpec: remainder(cluster.spec, { ...implied, ...(withoutNulls(made) as JsonObject) }) };
  };
  const { upstreamSpec } = withRemainder(spec);
  const inEffect = Object.entries(spec).filter(([key, prop]) => !replacesList(upstreamSpec, { [key]: prop }));
  return {
    ...withRemainder(Object.fromEntries(inEffect)),
    nodePools: pools.length > 0 ? Object.fromEntries(pools.map((pool) => poolProps(pool, declared))) : undefined,
  };
}
