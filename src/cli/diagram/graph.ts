import { SERVICE_NAMES } from '../../../lib/api/services';
import { addressLabel, audienceLabel, HOP_LABELS, planTitle } from '../../../lib/publishing/describe';
import type { Audience, EntryPoint, Hop, PublishingPlan, Visibility } from '../../../lib/publishing/plan-types';

export type Area = 'outside' | 'management' | 'controlPlane';

export interface GraphNode {
  readonly id: string;
  readonly lines: readonly string[];
  readonly area: Area;
  readonly style: Visibility | 'audience' | 'service';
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
  audience: { fill: '#f1f3f5', line: '#495057' },
  service: { fill: '#e7f0fb', line: '#1c5ba6' },
} as const;

const AREAS: Readonly<Partial<Record<Hop, Area>>> = {
  awsPrivateLink: 'outside',
  azurePrivateLink: 'outside',
  gcpPrivateServiceConnect: 'outside',
  swift: 'outside',
  hcpRouter: 'controlPlane',
};

function hopNode({ id, visibility }: EntryPoint, hop: Exclude<Hop, 'service'>): GraphNode {
  const label = HOP_LABELS[hop];
  const details: Partial<Record<Hop, string[]>> = {
    hcpRouter: [`${visibility.toLowerCase()} listener`],
    managementIngress: visibility === 'Private' ? ['internal shard'] : [],
  };
  const lines = [label.charAt(0).toUpperCase() + label.slice(1), ...(details[hop] ?? [])];
  return { id: `${id}_${hop}`, lines, area: AREAS[hop] ?? 'management', style: visibility };
}

export function graphOf(plan: PublishingPlan): Graph {
  const nodes = new Map<string, GraphNode>();
  const edges = new Map<string, GraphEdge>();
  for (const audience of ['externalUser', 'dataPlane'] satisfies Audience[]) {
    for (const name of SERVICE_NAMES) {
      const service = plan.services[name];
      const endpoint = service?.[audience];
      const entryPoint = endpoint && plan.entryPoints[endpoint.entryPoint];
      if (!service || !entryPoint) continue;
      const path: GraphNode[] = [
        { id: audience, lines: [audienceLabel(plan, audience)], area: 'outside', style: 'audience' },
        ...entryPoint.hops.flatMap((hop) => (hop === 'service' ? [] : hopNode(entryPoint, hop))),
        { id: name, lines: [name, ...service.endpoints.map(addressLabel)], area: 'controlPlane', style: 'service' },
      ];
      for (const [index, node] of path.entries()) {
        const from = path[index - 1]?.id;
        nodes.set(node.id, node);
        if (from) edges.set(`${from} ${node.id}`, { from, to: node.id, visibility: entryPoint.visibility });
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
