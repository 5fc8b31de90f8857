import type { ServiceName } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import { planService } from './endpoints';
import { allowedBlocks, ingressShardName, planEntryPoint } from './entry-points';
import { privateZone } from '../api/hostnames';
import { hasOAuthServer, type Mode, strategyOf } from './mode';
import type {
  Audience,
  Endpoint,
  EntryPoint,
  EntryPointId,
  Paths,
  PlannedRouter,
  PlannedService,
  PublishingPlan,
} from './plan-types';
import { planRecords } from './records';

export const HIGHLY_AVAILABLE_ROUTER_REPLICAS = 3;

/** Every endpoint of the plan, or those of one entry point, in the order of the services. */
export function endpointsOf(plan: Pick<PublishingPlan, 'services'>, entryPoint?: EntryPointId): Endpoint[] {
  const endpoints = Object.values(plan.services).flatMap((service) => service.endpoints);
  return entryPoint ? endpoints.filter((endpoint) => endpoint.entryPoint === entryPoint) : endpoints;
}

/** The public entry point at which the internet can reach a service, by any name. */
export function publicEntryPointOf(plan: PublishingPlan, service: ServiceName): EntryPoint | undefined {
  const { externalUser, exposedAt } = plan.services[service] ?? {};
  const id = externalUser?.visibility === 'Public' ? externalUser.entryPoint : exposedAt;
  return id && plan.entryPoints[id];
}

/** The private services that a public entry point serves by their private names. */
export function exposedServices(plan: PublishingPlan): ServiceName[] {
  return SERVICE_NAMES.filter((service) => plan.services[service]?.exposedAt);
}

/** The services that every client can reach, although the cluster has an allow list. */
export function unguardedServices(plan: PublishingPlan): ServiceName[] {
  return SERVICE_NAMES.filter((service) => publicEntryPointOf(plan, service)?.ignoresAllowList);
}

function planServices(mode: Mode): PublishingPlan['services'] {
  const services: Partial<Record<ServiceName, PlannedService>> = {};
  for (const service of SERVICE_NAMES) {
    if (service === 'OAuthServer' && !hasOAuthServer(mode.spec, mode.operator)) continue;
    const strategy = strategyOf(mode.spec, service);
    const planned = strategy && planService(mode, service, strategy);
    if (planned) services[service] = planned;
  }
  return mode.operator === 'Upstream' ? withExposures(mode, services) : services;
}

/**
 * Upstream's router has one listener behind both load balancers, and its shared ingress serves every Route. So does
 * OpenShift's default router, unless it has a route selector.
 */
function withExposures({ publishing }: Mode, services: PublishingPlan['services']): PublishingPlan['services'] {
  const used = endpointsOf({ services }).map(({ entryPoint }) => entryPoint);
  const ingress = publishing.managementIngress?.excludesPrivateRoutes ? [] : ['managementIngress' as const];
  const exposedAt = (['publicRouter', 'sharedIngress', ...ingress] as const).find((id) => used.includes(id));
  const entries = Object.entries(services).map(([name, service]) => {
    const isExposed = exposedAt && service.strategy === 'Route' && !service.externalUser;
    return [name, isExposed ? { ...service, exposedAt } : service];
  });
  return Object.fromEntries(entries) as PublishingPlan['services'];
}

/** Whether connections pass through a Service, which can lead them to the waker while the pods behind it are gone. */
export const leadsThroughService = ({ id, loadBalancer, proxy }: EntryPoint): boolean =>
  id !== 'swift' && loadBalancer?.owner !== 'Pulumi' && proxy !== 'ManagementIngress';

function planRouter({ spec, traits, usesSwift }: Mode, listeners: readonly EntryPoint[]): PlannedRouter {
  const sleeps = spec.sleepAfterIdleSeconds !== undefined && listeners.every(leadsThroughService);
  const podNetworkInstance = usesSwift ? spec.platform.azure?.private?.swift?.podNetworkInstance : undefined;
  return {
    replicas: spec.controllerAvailabilityPolicy === 'SingleReplica' ? 1 : HIGHLY_AVAILABLE_ROUTER_REPLICAS,
    zoneSpread: traits.zoneSpread,
    ...(podNetworkInstance && { podNetworkInstance }),
    ...(sleeps && { sleeps }),
  };
}

function tracePaths({ services, entryPoints }: Pick<PublishingPlan, 'services' | 'entryPoints'>): Paths {
  const pathsOf = (audience: Audience): Paths[Audience] => {
    const paths = SERVICE_NAMES.map((service) => {
      const endpoint = services[service]?.[audience];
      const entryPoint = endpoint && entryPoints[endpoint.entryPoint];
      return [service, entryPoint ? [...entryPoint.hops, 'service'] : null];
    });
    return Object.fromEntries(paths) as Paths[Audience];
  };
  return { externalUser: pathsOf('externalUser'), dataPlane: pathsOf('dataPlane') };
}

/** Never fails, so that rules can read the plan of a wrong declaration. Only a checked one may be built. */
export function planFor(mode: Mode): PublishingPlan {
  const services = planServices(mode);
  const endpoints = endpointsOf({ services });
  const records = planRecords(mode, endpoints);
  const used = [...new Set(endpoints.map((endpoint) => endpoint.entryPoint))].map((id) =>
    planEntryPoint(mode, id, records),
  );
  const entryPoints: PublishingPlan['entryPoints'] = Object.fromEntries(
    used.map((entryPoint) => [entryPoint.id, entryPoint]),
  );
  const enforcesAllowList = used.some(
    ({ visibility, ignoresAllowList }) => visibility === 'Public' && !ignoresAllowList,
  );
  const listeners = used.filter(({ proxy }) => proxy === 'HcpRouter');
  return {
    name: mode.name,
    namespace: mode.namespace,
    controlPlaneNamespace: mode.controlPlaneNamespace,
    operator: mode.operator,
    platform: mode.spec.platform.type,
    ...(mode.release && { release: mode.release }),
    access: mode.access,
    services,
    entryPoints,
    ...(listeners.length > 0 && { router: planRouter(mode, listeners) }),
    ...(entryPoints.privateIngress && { privateIngressShard: ingressShardName(mode) }),
    ...(entryPoints.gateway && { gateway: mode.publishing.gateway }),
    ...(mode.access !== 'Public' && { privateZone: privateZone(mode.name) }),
    records,
    allowedCIDRBlocks: enforcesAllowList ? allowedBlocks(mode) : [],
    paths: tracePaths({ services, entryPoints }),
  };
}
