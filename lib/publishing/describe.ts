import type { ServiceName } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import { endpointsOf, publicEntryPointOf, unguardedServices } from './plan';
import { type BillableResource, billableResources } from './billable';
import type { Audience, Endpoint, Hop, PlannedRecord, PublishingPlan } from './plan-types';
import { table } from '../util/table';

export const HOP_LABELS: Readonly<Record<Exclude<Hop, 'service'>, string>> = {
  awsPrivateLink: 'AWS PrivateLink',
  azurePrivateLink: 'Azure Private Link',
  gcpPrivateServiceConnect: 'Private Service Connect',
  swift: 'Swift',
  kasExternalLb: 'API load balancer',
  kasInternalLb: 'internal API load balancer',
  serviceExternalLb: 'own load balancer',
  serviceInternalLb: 'own internal load balancer',
  routerExternalLb: 'public load balancer',
  routerInternalLb: 'internal load balancer',
  hcpRouter: 'HCP router',
  managementIngress: 'management ingress',
  sharedIngressLb: 'shared load balancer',
  sharedIngressProxy: 'shared ingress',
  gateway: 'Gateway',
  managementNode: 'node port',
};

const OWNERS: Readonly<Record<PlannedRecord['owner'], string>> = {
  ExternalDNS: 'made by external-dns',
  Pulumi: 'made by Pulumi',
  User: 'you must make it',
  PrivateLink: 'made with the private link',
  UpstreamOperator: "made by upstream's controllers",
};

export function audienceLabel(plan: PublishingPlan, audience: Audience): string {
  if (audience === 'dataPlane') return 'Workers';
  return plan.access === 'Private' ? 'Connected networks' : 'Internet';
}

export function planTitle({ namespace, name, platform, access, operator, release }: PublishingPlan): string {
  const runBy = operator === 'BuiltIn' ? 'built-in operator' : `upstream operator, release ${release ?? 'unknown'}`;
  return `${namespace}/${name}: ${platform}, ${access}, ${runBy}`;
}

/** The host and port, with a note in place of what is assigned later. */
export function addressLabel({ host, port, url }: Endpoint): string {
  const shownHost = host?.includes(':') ? `[${host}]` : host;
  return url?.slice('https://'.length) ?? `${shownHost ?? '(assigned)'}:${port ?? '(assigned)'}`;
}

const hopsLabel = (hops: readonly Hop[]): string =>
  hops.flatMap((hop) => (hop === 'service' ? [] : HOP_LABELS[hop])).join(' > ');

/** The hops of a path, such as `public load balancer > HCP router`. */
export function wayLabel(plan: PublishingPlan, audience: Audience, service: ServiceName): string {
  return hopsLabel(plan.paths[audience][service] ?? []);
}

export function billableRow({ product, purpose, shared }: BillableResource): string[] {
  return [product, `for ${purpose}${shared ? ', which many clusters share' : ''}`];
}

function audienceLines(plan: PublishingPlan, audience: Audience): string[] {
  const rows = SERVICE_NAMES.map((service) => {
    const endpoint = plan.services[service]?.[audience];
    if (endpoint) return [service, addressLabel(endpoint), wayLabel(plan, audience, service)];
    const planned = plan.services[service];
    const exposure = publicEntryPointOf(plan, service);
    if (!planned || !exposure) return [service, planned ? 'not reachable' : 'not published'];
    return [service, addressLabel(planned.dataPlane), `${hopsLabel(exposure.hops)}, if the client sends this name`];
  });
  return [`  ${audienceLabel(plan, audience)}`, ...table(rows)];
}

function otherNameLines(plan: PublishingPlan): string[] {
  const purposes = { Custom: 'for people', Previous: 'until the move ends' };
  const rows = endpointsOf(plan).flatMap((endpoint) => {
    const { service, entryPoint, role } = endpoint;
    const way = hopsLabel(plan.entryPoints[entryPoint]?.hops ?? []);
    return role ? [[service, addressLabel(endpoint), `${way}, ${purposes[role]}`]] : [];
  });
  return rows.length > 0 ? ['  Also served', ...table(rows)] : [];
}

function allowListLines(plan: PublishingPlan): string[] {
  const unguarded = unguardedServices(plan).join(', ');
  if (plan.allowedCIDRBlocks.length === 0)
    return unguarded ? ['  The allow list is not enforced: anyone can connect.'] : [];
  const allowed = `  Allowed CIDR blocks: ${plan.allowedCIDRBlocks.join(', ')}`;
  return unguarded ? [allowed, `  They are not enforced for ${unguarded}: anyone can connect.`] : [allowed];
}

/** Who reaches each service, at what address and through what, as text for people. Its wording may change. */
export function describePlan(plan: PublishingPlan): string {
  const records = plan.records.map(({ name, zone, owner }) => [name, `${zone.toLowerCase()} zone`, OWNERS[owner]]);
  const billable = billableResources(plan).map(billableRow);
  const lines = [
    planTitle(plan),
    ...(plan.access === 'Private' ? ['  The internet reaches nothing.'] : []),
    ...audienceLines(plan, 'externalUser'),
    ...audienceLines(plan, 'dataPlane'),
    ...otherNameLines(plan),
    ...allowListLines(plan),
    ...(records.length > 0 ? ['  DNS records', ...table(records)] : []),
    ...(billable.length > 0 ? ['  Billable resources', ...table(billable)] : ['  Billable resources: none']),
  ];
  return `${lines.join('\n')}\n`;
}
