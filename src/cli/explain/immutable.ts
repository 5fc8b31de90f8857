import { isDeepStrictEqual } from 'node:util';
import { IMMUTABLE_FIELDS, type ImmutableField, immutableValue } from '../../../lib/api/admission';
import type { OperatorType } from '../../../lib/api/group';
import { DEFAULT_CLUSTER_NETWORK, DEFAULT_SERVICE_NETWORK, DEFAULT_ISSUER_URL } from '../../../lib/api/defaults';
import { SERVICE_NAMES } from '../../../lib/api/names';
import type { DeclaredCluster } from '../../../lib/checks/documents';
import { claimEdge } from '../../../lib/publishing/edge-owner';
import { strategyOf } from '../../../lib/publishing/mode';
import { traitsOf } from '../../../lib/publishing/platforms';

type Kind = 'HostedCluster' | 'NodePool';

/** With no `unset`, a field is compared only while both versions have it, as upstream's schema does. */
const onceSet = (prefix: string, names: string): ImmutableField[] =>
  names.split(' ').map((name) => ({ path: prefix + name, unset: undefined }));

const UPSTREAM_FIELDS: Readonly<Record<Kind, readonly ImmutableField[]>> = {
  HostedCluster: [
    { path: 'controllerAvailabilityPolicy', unset: 'HighlyAvailable' },
    { path: 'issuerURL', unset: DEFAULT_ISSUER_URL },
    { path: 'olmCatalogPlacement', unset: 'management' },
    { path: 'capabilities', unset: {} },
    { path: 'networking.clusterNetwork', unset: [{ cidr: DEFAULT_CLUSTER_NETWORK }] },
    { path: 'networking.serviceNetwork', unset: [{ cidr: DEFAULT_SERVICE_NETWORK }] },
    ...onceSet('', 'clusterID infraID fips etcd.managementType configuration.ingress.domain platform.type'),
    ...onceSet('dns.', 'baseDomain baseDomainPrefix privateZoneID publicZoneID'),
    ...onceSet('networking.', 'machineNetwork allocateNodeCIDRs apiServer.advertiseAddress apiServer.port'),
    ...onceSet('platform.azure.', 'location resourceGroup securityGroupID subnetID subscriptionID vnetID private.type'),
    ...onceSet('platform.gcp.', 'project region workloadIdentity'),
    ...onceSet('platform.kubevirt.', 'baseDomainPassthrough generateID storageDriver'),
  ],
  NodePool: [
    { path: 'arch', unset: 'amd64' },
    ...onceSet('', 'clusterName management.upgradeType platform.type platform.azure.subnetID'),
  ],
};

const FIELDS: Readonly<Record<OperatorType, Partial<Record<Kind, readonly ImmutableField[]>>>> = {
  BuiltIn: IMMUTABLE_FIELDS,
  Upstream: UPSTREAM_FIELDS,
};

function changedFields(operator: OperatorType, kind: Kind, old: object, next: object): string[] {
  return (FIELDS[operator][kind] ?? []).flatMap((field) => {
    const [before, after] = [immutableValue(old, field), immutableValue(next, field)];
    if (before === undefined || after === undefined || isDeepStrictEqual(before, after)) return [];
    if (before === field.mayLeave) return [];
    return `spec.${field.path} cannot change from ${JSON.stringify(before)} to ${JSON.stringify(after)}`;
  });
}

function changedPublishing(old: DeclaredCluster, next: DeclaredCluster): string[] {
  const { operator, access } = old.plan;
  const [before, after] = [old.cluster.spec, next.cluster.spec];
  if (operator === 'BuiltIn') {
    return SERVICE_NAMES.flatMap((service) => {
      const [from, to] = [strategyOf(before, service)?.type, strategyOf(after, service)?.type];
      return from === to ? [] : `the strategy of ${service} cannot change from ${from} to ${to}`;
    });
  }
  const { upstream, access: field } = traitsOf(before.platform);
  const changesServices = !upstream?.servicesMayChange && !isDeepStrictEqual(before.services, after.services);
  const crossesPublic = upstream?.fixesPublicAccess && (access === 'Public') !== (next.plan.access === 'Public');
  return [
    ...(changesServices ? ['spec.services cannot change'] : []),
    ...(crossesPublic
      ? [`spec.platform.${field?.path.join('.')} cannot change from ${access} to ${next.plan.access}`]
      : []),
  ];
}

/** What the API server would refuse to change in a live cluster and its pools. */
export function refusedChanges(old: DeclaredCluster, next: DeclaredCluster): string[] {
  const { operator } = old.plan;
  if (operator !== next.plan.operator) return ['a cluster cannot move to the other operator'];
  const pools = next.pools.flatMap(({ metadata: { name }, spec }) => {
    const before = old.pools.find(({ metadata }) => metadata.name === name);
    return changedFields(operator, 'NodePool', before?.spec ?? spec, spec).map((text) => `NodePool ${name}: ${text}`);
  });
  return [
    ...changedFields(operator, 'HostedCluster', claimEdge(old.cluster.spec), claimEdge(next.cluster.spec)),
    ...changedPublishing(old, next),
    ...pools,
  ];
}
