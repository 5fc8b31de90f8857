import { contains, parseCidr } from '../../../lib/util/addresses';
import type { ServiceName } from '../../../lib/api/services';
import { SERVICE_NAMES } from '../../../lib/api/names';
import type { DeclaredCluster } from '../../../lib/checks/documents';
import { billableResources } from '../../../lib/publishing/billable';
import { addressLabel, billableRow, wayLabel } from '../../../lib/publishing/describe';
import { publicEntryPointOf, unguardedServices } from '../../../lib/publishing/plan';
import type { Audience, Endpoint, PublishingPlan } from '../../../lib/publishing/plan-types';
import { table } from '../../../lib/util/table';
import { refusedChanges } from './immutable';

/** The changes that make `explain` exit 1. */
export const HARMFUL_KINDS = ['refused', 'destroys', 'disconnects'] as const;
const KINDS = [...HARMFUL_KINDS, 'opens', 'closes', 'moves', 'adds', 'removes'] as const;

export interface Change {
  /** `adds` and `removes` are about clusters, pools and billable resources. */
  readonly kind: (typeof KINDS)[number];
  readonly description: string;
}

/** One cluster before and after. At least one of the two exists. */
export interface Comparison {
  readonly old?: DeclaredCluster;
  readonly next?: DeclaredCluster;
  readonly namespace: string;
  readonly name: string;
  readonly changes: readonly Change[];
}

const DESTROYED: Change = {
  kind: 'destroys',
  description: 'all its data and machines; under another name or namespace it is a new, empty cluster',
};

type Plan = PublishingPlan | undefined;

const CLIENTS: readonly { label: string; audience: Audience; applies(plan: PublishingPlan): boolean }[] = [
  { label: 'the internet', audience: 'externalUser', applies: ({ access }) => access !== 'Private' },
  { label: 'connected networks', audience: 'externalUser', applies: ({ access }) => access === 'Private' },
  { label: 'workers', audience: 'dataPlane', applies: () => true },
];

function pathChanges(old: Plan, next: Plan): Change[] {
  return CLIENTS.flatMap(({ label, audience, applies }) => {
    const way = (plan: Plan, service: ServiceName): string | undefined => {
      const endpoint = plan && applies(plan) ? plan.services[service]?.[audience] : undefined;
      const planned = plan?.services[service];
      if (label === 'the internet' && planned?.exposedAt) return `${addressLabel(planned.dataPlane)} (by that name)`;
      return plan && endpoint && `${addressLabel(endpoint)} (${wayLabel(plan, audience, service)})`;
    };
    // Connected networks share the workers' way in, so they lose or gain nothing by a change of access.
    if (label === 'connected networks' && !(old && next && applies(old) && applies(next))) return [];
    return SERVICE_NAMES.flatMap((service): Change | [] => {
      const [before, after] = [way(old, service), way(next, service)];
      if (before === after) return [];
      if (before && after) return { kind: 'moves', description: `${service} for ${label}, from ${before} to ${after}` };
      return { kind: after ? 'opens' : 'closes', description: `${service} to ${label}, at ${after ?? before}` };
    });
  });
}

/** Nodes and kubeconfigs keep the API server's address that they were given, and nothing can tell them of a new one. */
function lostAddresses(old: Plan, next: Plan): Change[] {
  if (!old || !next) return [];
  const holders = { dataPlane: 'running nodes, which must be replaced', externalUser: 'every existing kubeconfig' };
  const address = (endpoint: Endpoint): string =>
    `${addressLabel(endpoint)} ${endpoint.host ? '' : endpoint.entryPoint}`;
  const kept = next.services.APIServer?.endpoints.map(address) ?? [];
  return (['dataPlane', 'externalUser'] as const).flatMap((audience): Change | [] => {
    const endpoint = old.services.APIServer?.[audience];
    // Shutting out the internet is the purpose of going private, and shows as `closes`.
    const isIntended = audience === 'externalUser' && next.access === 'Private' && old.access !== 'Private';
    if (!endpoint || isIntended || kept.includes(address(endpoint))) return [];
    return {
      kind: 'disconnects',
      description: `${holders[audience]}: the API server leaves ${addressLabel(endpoint)}`,
    };
  });
}

/** The clients of `blocks` that no single block of `others` admits. An empty list admits all. */
function beyond(blocks: readonly string[], others: readonly string[]): string[] {
  if (others.length === 0) return [];
  if (blocks.length === 0) return [`every address outside ${others.join(', ')}`];
  const ranges = others.flatMap((block) => parseCidr(block) ?? []);
  const own = blocks.flatMap((block) => parseCidr(block) ?? []);
  return own
    .filter((block) => !ranges.some((range) => contains(range, block)))
    .map((block) => {
      const kept = ranges.filter((range) => contains(block, range)).map(({ cidr }) => cidr);
      return kept.length > 0 ? `${block.cidr} outside ${kept.join(', ')}` : block.cidr;
    });
}

function allowListChanges(old: Plan, next: Plan): Change[] {
  if (!old || !next || old.access === 'Private' || next.access === 'Private') return [];
  const services = SERVICE_NAMES.filter((name) => publicEntryPointOf(old, name) && publicEntryPointOf(next, name));
  const changes = (kind: Change['kind'], from: PublishingPlan, to: PublishingPlan): Change[] => {
    const admitted = (plan: PublishingPlan, service: ServiceName): readonly string[] =>
      unguardedServices(plan).includes(service) ? [] : plan.allowedCIDRBlocks;
    const differences = services.map((service) => beyond(admitted(from, service), admitted(to, service)));
    return [...new Set(differences.flat())].map((clients) => {
      const affected = services.filter((_service, index) => differences[index]?.includes(clients));
      const what = affected.length === services.length ? 'the public endpoints' : affected.join(', ');
      return { kind, description: `${what} to ${clients}` };
    });
  };
  return [...changes('opens', next, old), ...changes('closes', old, next)];
}

function inventoryChanges(old?: DeclaredCluster, next?: DeclaredCluster): Change[] {
  const inventory = (cluster?: DeclaredCluster): string[] =>
    cluster
      ? [
          'the cluster',
          ...cluster.pools.map(({ metadata }) => `the NodePool ${metadata.name}`),
          ...billableResources(cluster.plan).map((resource) => `billable: ${billableRow(resource).join(' ')}`),
        ]
      : [];
  const [before, after] = [inventory(old), inventory(next)];
  return [
    ...after.filter((item) => !before.includes(item)).map((description) => ({ kind: 'adds', description }) as const),
    ...before.filter((item) => !after.includes(item)).map((description) => ({ kind: 'removes', description }) as const),
  ];
}

export function compare(before: readonly DeclaredCluster[], after: readonly DeclaredCluster[]): Comparison[] {
  const keyed = (clusters: readonly DeclaredCluster[]): Map<string, DeclaredCluster> =>
    new Map(clusters.map((cluster) => [`${cluster.plan.namespace}/${cluster.plan.name}`, cluster]));
  const [olds, nexts] = [keyed(before), keyed(after)];
  return [...new Map([...nexts, ...olds])].map(([key, { plan }]) => {
    const [old, next] = [olds.get(key), nexts.get(key)];
    const refused = old && next ? refusedChanges(old, next) : [];
    const changes = [
      ...refused.map((description) => ({ kind: 'refused', description }) as const),
      ...(next ? [] : [DESTROYED]),
      ...lostAddresses(old?.plan, next?.plan),
      ...pathChanges(old?.plan, next?.plan),
      ...allowListChanges(old?.plan, next?.plan),
      ...inventoryChanges(old, next),
    ].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
    return { old, next, namespace: plan.namespace, name: plan.name, changes };
  });
}

export function comparisonAsText({ old, next, namespace, name, changes }: Comparison): string {
  const access = [...new Set([old?.plan.access, next?.plan.access])].filter(Boolean).join(' to ');
  const rows = table(
    changes.map(({ kind, description }) => [kind, description]),
    '  ',
  );
  return `${[`${namespace}/${name}: ${access}`, ...(rows.length > 0 ? rows : ['  No path changes.'])].join('\n')}\n`;
}
