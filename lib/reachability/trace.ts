import type { ServiceName } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import type { Viewpoint } from './checks/promised-paths';
import { labelOf } from './resources';
import type { Place, Stage, Walk } from './walk';

export interface TracedStep {
  readonly stage: Stage;
  readonly resource?: string;
  readonly detail?: string;
}

/** What became of one audience's connection to one service. */
export interface Trace {
  readonly from: Viewpoint;
  readonly service: ServiceName;
  /** `closed` is a path that nobody promised, and that does not exist. `exposed` is one that does. */
  readonly outcome: 'reached' | 'closed' | 'exposed' | 'broken' | 'unknown';
  /** The TLS server name. */
  readonly name?: string;
  /** The hops that were seen or assumed, named as `hsc explain` names them. */
  readonly hops: readonly string[];
  readonly steps: readonly TracedStep[];
  /** The hop at which it breaks, or else the first that cannot be seen. */
  readonly obstacle?: TracedStep;
  readonly assumptions: readonly string[];
}

/** A load balancer is named for what is behind it. */
const BALANCER_NAMES: Readonly<Record<string, readonly [isPublic: string, isInternal: string]>> = {
  hcpRouter: ['routerExternalLb', 'routerInternalLb'],
  sharedIngressProxy: ['sharedIngressLb', 'sharedIngressLb'],
  APIServer: ['kasExternalLb', 'kasInternalLb'],
};

function hopsOf({ steps }: Walk, service: ServiceName): string[] {
  const hops = steps.flatMap(({ hop }) => hop ?? []);
  return hops.flatMap((hop, index) => {
    const next = hops[index + 1];
    if (!hop.endsWith('LoadBalancer')) return hop;
    if (next === 'managementIngress' || !next) return [];
    const names = BALANCER_NAMES[next === 'service' ? service : next] ?? ['serviceExternalLb', 'serviceInternalLb'];
    return names[hop === 'publicLoadBalancer' ? 0 : 1];
  });
}

const traced = ({ stage, resource }: Place, detail?: string): TracedStep => ({
  stage,
  resource: resource && labelOf(resource),
  detail,
});

export function traceOf(from: Viewpoint, service: ServiceName, walk: Walk, arrived: 'reached' | 'exposed'): Trace {
  const obstacle = walk.stop ?? walk.unknowns[0];
  const unsure = obstacle && arrived === 'reached' ? 'unknown' : arrived;
  return {
    from,
    service,
    outcome: obstacle?.kind === 'broken' ? 'broken' : unsure,
    name: walk.client.name,
    hops: hopsOf(walk, service),
    steps: walk.steps.filter(({ resource, detail }) => resource ?? detail).map((step) => traced(step, step.detail)),
    obstacle: obstacle && traced(obstacle, obstacle.message),
    assumptions: walk.steps.flatMap(({ assumption }) => assumption ?? []),
  };
}

/** For each service its hops, or null where there is no way, or `unknown`. */
export type TracedPaths = Readonly<Record<ServiceName, readonly string[] | null | 'unknown'>>;

export function pathsFrom(traces: readonly Trace[], from: Viewpoint): TracedPaths {
  const paths = SERVICE_NAMES.map((service) => {
    const { outcome = 'closed', hops } = traces.find((trace) => trace.from === from && trace.service === service) ?? {};
    return [service, { reached: hops, exposed: hops, unknown: outcome, closed: null, broken: null }[outcome]];
  });
  return Object.fromEntries(paths) as TracedPaths;
}
