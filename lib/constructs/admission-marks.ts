// The annotations that the operator's admission policies read. See lib/api/protection.ts.
import type { ApiObject } from 'cdk8s';
import { hash as digest } from 'node:crypto';
import { IMMUTABLE_FIELDS, immutableValue } from '../api/admission';
import { BACKENDS, ROUTER_LISTENERS } from '../api/backends';
import {
  DECLARED_EDGE_ANNOTATION,
  FIXED_SETTINGS_ANNOTATION,
  SERVED_ENDPOINTS_ANNOTATION,
  SETTING_NAME_LENGTH,
} from '../api/protection';
import type { HostedClusterObject, HostedClusterSpec } from '../api/types.generated';
import { endpointDigest, insistsOnRemoval } from '../publishing/dialled-endpoints';
import type { PublishingPlan } from '../publishing/plan-types';
import { memoized } from '../util/memoized';
import { hasPlaceholder } from '../util/placeholders';
import { objectsUnder } from './apply-order';
import type { ClusterEdge } from './cluster-edge';
import { SYNC_OPTIONS } from './gitops';

const hash = memoized((text) => digest('sha256', text, 'base64url'));

const entry = (name: string, value: string): string =>
  hash(name).slice(0, SETTING_NAME_LENGTH) + hash(value).slice(0, 3);

/** The entries of values that a running cluster may still leave. */
export const CHANGEABLE_ENTRIES = (IMMUTABLE_FIELDS.HostedCluster ?? []).flatMap(({ path, mayLeave }) =>
  mayLeave ? entry(path, JSON.stringify(mayLeave)) : [],
);

/**
 * One entry for each setting, so that two releases of the library can be compared on the settings that both know. A
 * default counts as unset, as it may change. A Pulumi Output is left out, as its value is not known yet.
 */
export function fixedSettings(spec: HostedClusterSpec): string {
  const fields = (IMMUTABLE_FIELDS.HostedCluster ?? []).map((field) => {
    const value = JSON.stringify(immutableValue(spec, field));
    return [field.path, value === JSON.stringify(field.unset) ? '' : value] as const;
  });
  const strategies = (spec.services ?? []).map((each) => [each.service, each.servicePublishingStrategy.type] as const);
  return [...fields, ...strategies]
    .filter(([, value]) => !hasPlaceholder(value))
    .map(([name, value]) => entry(name, value))
    .join('.');
}

/** Has admission refuse a change to these objects whenever it refuses the HostedCluster that they were made for. */
export function markFixedSettings(objects: readonly ApiObject[], settings: string): void {
  for (const { metadata } of objects) metadata.addAnnotation(FIXED_SETTINGS_ANNOTATION, settings);
}

/** The other objects of an edge are left unmarked, so that going private changes nothing on the private path. */
function publishesApi({ kind, name }: ApiObject): boolean {
  if (kind !== 'Service' && kind !== 'NetworkPolicy') return kind !== 'PodDisruptionBudget';
  return (
    name === ROUTER_LISTENERS.Public.serviceName || name === BACKENDS.APIServer.serviceName || name.startsWith('dns-')
  );
}

/** Has admission refuse these objects while nodes dial an endpoint that they lack. Without the mark, it lets them by. */
function markServedEndpoints(objects: readonly ApiObject[], cluster: HostedClusterObject, plan: PublishingPlan): void {
  const endpoints = plan.services.APIServer?.endpoints ?? [];
  if (insistsOnRemoval(cluster) || endpoints.some(({ host = '' }) => hasPlaceholder(host))) return;
  const served = endpoints.map(endpointDigest).join('.');
  for (const { metadata } of objects.filter(publishesApi)) metadata.addAnnotation(SERVED_ENDPOINTS_ANNOTATION, served);
}

/** Lists the edge on its namespace. Only what is listed is protected, so that what a change leaves out can be pruned. */
export function markEdge(
  namespace: ApiObject,
  edge: ClusterEdge,
  {
    declaration,
    plan,
    fixedSettings: settings,
  }: { declaration: HostedClusterObject; plan: PublishingPlan; fixedSettings: string },
): void {
  const objects = objectsUnder(edge);
  const inside = objects.filter(({ metadata }) => metadata.namespace === namespace.name);
  namespace.metadata.addAnnotation(
    DECLARED_EDGE_ANNOTATION,
    inside.map(({ kind, name }) => `${kind}/${name}`).join(','),
  );
  markFixedSettings([namespace, ...inside], settings);
  markServedEndpoints([namespace, ...inside], declaration, plan);
  // Argo CD would prune before it applies the new list, and stop at the refusal.
  for (const { metadata } of objects) metadata.addAnnotation(SYNC_OPTIONS, 'PruneLast=true');
}
