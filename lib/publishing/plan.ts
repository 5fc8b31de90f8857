import { SERVICE_NAMES, type ServiceName } from '../api/services';
import { planService } from './endpoints';
import { allowedBlocks, ingressShardName, planEntryPoint } from './entry-points';
import { privateZone } from '../api/hostnames';
import { hasOAuthServer, type Mode, strategyOf } from './mode';
import type {
  Audience,
  Endpoint,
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

function planServices(mode: Mode): PublishingPlan['services'] {
  const services: Partial<Record<ServiceName, PlannedService>> = {};
  for (const service of SERVICE_NAMES) {
    if (service === 'OAuthServer' && !hasOAuthServer(mode.spec, mode.operator)) continue;
    const strategy = strategyOf(mode.spec, service);
    const planned = strategy && planService(mode, service, strategy);
    if (planned) services[service] = planned;
  }
  return services;
}

function planRouter({ spec, traits, usesSwift }: Mode): PlannedRouter {
  const podNetworkInstance = usesSwift ? spec.platform.azure?.private?.swift?.podNetworkInstance : undefined;
  return {
    replicas: spec.controllerAvailabilityPolicy === 'SingleReplica' ? 1 : HIGHLY_AVAILABLE_ROUTER_REPLICAS,
    zoneSpread: traits.zoneSpread,
    ...(podNetworkInstance && { podNetworkInstance }),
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
  return {
    name: mode.name,
    namespace: mode.namespace,
    controlPlaneNamespace: mode.controlPlaneNamespace,
    operator: mode.operator,
    platform: mode.spec.platform.type,
    access: mode.access,
    services,
    entryPoints,
    ...(used.some(({ proxy }) => proxy === 'HcpRouter') && { router: planRouter(mode) }),
    ...(entryPoints.privateIngress && { privateIngressShard: ingressShardName(mode) }),
    ...(mode.access !== 'Public' && { privateZone: privateZone(mode.name) }),
    records,
    allowedCIDRBlocks: allowedBlocks(mode),
    paths: tracePaths({ services, entryPoints }),
  };
}
