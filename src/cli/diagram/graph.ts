import type { ServiceName } from '../../../lib/api/services';
import { SERVICE_NAMES } from '../../../lib/api/names';
import { addressLabel, audienceLabel, HOP_LABELS, planTitle } from '../../../lib/publishing/describe';
import { endpointsOf, unguardedServices } from '../../../lib/publishing/plan';
import type { Audience, EntryPoint, Hop, PublishingPlan, Visibility } from '../../../lib/publishing/plan-types';

export type Area = 'internet' | 'guest' | 'management' | 'controlPlane';

export interface GraphNode {
  readonly id: string;
  /** Its name, and then details. */
  readonly lines: readonly string[];
  /** On the first hop of a path, what clients dial. */
  readonly addresses?: readonly string[];
  readonly area: Area;
  readonly style: Visibility | 'audience' | 'service' | 'shutOut';
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly visibility: Visibility;
}

/** One cluster's paths, in the terms that every diagram format shares. */
export interface Graph {
  readonly title: string;
  readonly namespace: string;
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

export const COLORS = {
  Public: { fill: '#fff1e0', line: '#c2570c' },
  Private: { fill: '#e3f4ea', line: '#1b7a46' },
  audience: { fill: '#ffffff', line: '#343a40' },
  service: { fill: '#e7f0fb', line: '#1c5ba6' },
  shutOut: { fill: '#ffffff', line: '#adb5bd' },
} as const;

export const AREA_TITLES = { guest: 'Guest network', management: 'Management cluster' } as const;

const AREAS: Readonly<Partial<Record<Hop, Area>>> = {
  awsPrivateLink: 'guest',
  azurePrivateLink: 'guest',
  gcpPrivateServiceConnect: 'guest',
  swift: 'guest',
  hcpRouter: 'controlPlane',
};

const SERVICE_LABELS: Readonly<Record<ServiceName, string>> = {
  APIServer: 'API server',
  OAuthServer: 'OAuth server',
  Konnectivity: 'Konnectivity',
  Ignition: 'Ignition',
};

const SHUT_OUT: GraphNode = {
  id: 'internet',
  lines: ['Internet', 'reaches nothing'],
  area: 'internet',
  style: 'shutOut',
};
const SHOWN_BLOCKS = 3;

function hopNode(plan: PublishingPlan, entryPoint: EntryPoint, hop: Exclude<Hop, 'service'>): GraphNode {
  const { id, visibility, hops, ignoresAllowList } = entryPoint;
  const label = HOP_LABELS[hop];
  // Upstream's router has one listener behind both load balancers.
  const isOneRouter = hop === 'hcpRouter' && plan.operator === 'Upstream';
  const details: Partial<Record<Hop, string>> = {
    hcpRouter: isOneRouter ? 'routes by TLS name' : `${visibility.toLowerCase()} listener`,
    managementIngress: visibility === 'Private' ? 'internal shard' : 'default router',
    sharedIngressProxy: 'routes by TLS name',
    gateway: 'routes by TLS name',
    swift: "the router's own address",
  };
  const lines = [
    label.charAt(0).toUpperCase() + label.slice(1),
    details[hop] ?? [],
    ignoresAllowList && hop === hops[0] ? 'ignores the allow list' : [],
  ].flat();
  const style = isOneRouter && plan.entryPoints.publicRouter ? 'Public' : visibility;
  const addresses = hop === hops[0] ? [...new Set(endpointsOf(plan, id).map(addressLabel))] : undefined;
  return { id: isOneRouter ? hop : `${id}_${hop}`, lines, addresses, area: AREAS[hop] ?? 'management', style };
}

function audienceNode(plan: PublishingPlan, audience: Audience): GraphNode {
  const isInternet = audience === 'externalUser' && plan.access !== 'Private';
  const blocks = isInternet && unguardedServices(plan).length === 0 ? plan.allowedCIDRBlocks : [];
  const allowed = (blocks.length > SHOWN_BLOCKS ? [`${blocks.length} CIDR blocks`] : blocks).map(
    (text, index) => `${index === 0 ? 'only' : 'and'} ${text}`,
  );
  const lines = [audienceLabel(plan, audience), ...allowed];
  return { id: audience, lines, area: isInternet ? 'internet' : 'guest', style: 'audience' };
}

export function graphOf(plan: PublishingPlan): Graph {
  const nodes = new Map<string, GraphNode>();
  const edges = new Map<string, GraphEdge>();
  if (plan.access === 'Private') nodes.set(SHUT_OUT.id, SHUT_OUT);
  for (const audience of ['externalUser', 'dataPlane'] satisfies Audience[]) {
    for (const name of SERVICE_NAMES) {
      const service = plan.services[name];
      const endpoint = service?.[audience];
      const id = endpoint?.entryPoint ?? service?.exposedAt;
      const entryPoint = id && plan.entryPoints[id];
      if (!service || !entryPoint) continue;
      const { serviceName, port } = service.backend;
      const path: GraphNode[] = [
        audienceNode(plan, audience),
        ...entryPoint.hops.flatMap((hop) => (hop === 'service' ? [] : hopNode(plan, entryPoint, hop))),
        { id: name, lines: [SERVICE_LABELS[name], `${serviceName}:${port}`], area: 'controlPlane', style: 'service' },
      ];
      for (const [index, node] of path.entries()) {
        nodes.set(node.id, node);
        const from = path[index - 1]?.id;
        const { visibility } = entryPoint;
        if (from) edges.set(`${from} ${node.id} ${visibility}`, { from, to: node.id, visibility });
      }
    }
  }
  return {
    title: planTitle(plan),
    namespace: plan.controlPlaneNamespace,
    nodes: [...nodes.values()],
    edges: [...edges.values()],
  };
}
