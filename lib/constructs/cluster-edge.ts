import { ApiObject, JsonPatch } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { PULL_SECRET } from '../api/programs';
import { API_VERSIONS, SHARED_INGRESS_NAMESPACE } from '../api/group';
import { componentImage } from '../api/releases';
import type { ServiceName } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import type { HostedClusterSpec, SharedIngressMemberSpec } from '../api/types.generated';
import { BACKENDS } from '../api/backends';
import { EXTERNAL_DNS_ANNOTATION } from '../publishing/entry-points';
import { endpointsOf } from '../publishing/plan';
import type { EntryPointId, PlannedService, PublishingPlan } from '../publishing/plan-types';
import { isRestricted } from '../publishing/restricted-ports';
import { addEdgePolicies } from './edge-policies';
import { addGatewayRoutes } from './gateway-routes';
import { HcpRouter, type RoutedHost, type RouterListener } from './hcp-router';
import { addIngressShard, addRoutes, type IngressShard } from './management-ingress';
import { addService, serviceOwned } from './service';

function routedHosts(plan: PublishingPlan, entryPoint: EntryPointId): RoutedHost[] {
  return endpointsOf(plan, entryPoint).flatMap(({ service, host }) => {
    const { serviceName, port } = BACKENDS[service];
    const proxyProtocol = service === 'OAuthServer' && plan.entryPoints[entryPoint]?.knowsClients;
    return host ? { hostname: host, serviceName, port, ...(proxyProtocol && { proxyProtocol }) } : [];
  });
}

function listener(plan: PublishingPlan, id: EntryPointId): RouterListener | undefined {
  const entryPoint = plan.entryPoints[id];
  const allowedCIDRBlocks = plan.allowedCIDRBlocks.length > 0 ? plan.allowedCIDRBlocks : undefined;
  return (
    entryPoint && {
      hosts: routedHosts(plan, id),
      loadBalancer: serviceOwned(entryPoint.loadBalancer),
      clients: entryPoint.knowsClients && { proxyProtocolFrom: entryPoint.proxyProtocolFrom, allowedCIDRBlocks },
      openedByOperator: isRestricted(entryPoint),
    }
  );
}

/** Everything between clients and the pods of one built-in control plane. */
export class ClusterEdge extends Construct {
  /** The Service in front of each published service's pods. */
  readonly services: Readonly<Partial<Record<ServiceName, ApiObject>>>;
  /** The cluster's own HAProxy, if any name goes through it. */
  readonly router?: HcpRouter;
  /** Its Routes and TLSRoutes, by name. */
  readonly routes: Readonly<Record<string, ApiObject>>;
  /** The shard of OpenShift's ingress for its private Routes, if one is synthesized. */
  readonly ingressShard?: IngressShard;
  /** Its claim to hostnames on the shared ingress, if it uses that. */
  readonly sharedIngressMember?: ApiObject;
  /** By name. The router has one of its own. */
  readonly networkPolicies: Readonly<Record<string, ApiObject>>;

  /** @internal */
  constructor(
    scope: Construct,
    id: string,
    private readonly plan: PublishingPlan,
    spec: HostedClusterSpec,
  ) {
    super(scope, id);
    const { managementIngress, sharedIngressNamespace = SHARED_INGRESS_NAMESPACE } = spec.publishing ?? {};
    this.networkPolicies = addEdgePolicies(this, plan, sharedIngressNamespace);
    this.services = Object.fromEntries(
      SERVICE_NAMES.flatMap((name) => {
        const service = plan.services[name];
        return service ? [[name, this.addBackendService(name, service)]] : [];
      }),
    );
    this.router = this.addRouter(spec);
    this.routes = { ...addRoutes(this, plan), ...addGatewayRoutes(this, plan) };
    this.ingressShard = managementIngress?.privateShard === 'Existing' ? undefined : addIngressShard(this, plan);
    this.sharedIngressMember = this.addSharedIngressMember();
    this.addDnsAliases();
  }

  private addBackendService(name: ServiceName, { backend, endpoints }: PlannedService): ApiObject {
    const { entryPoints, controlPlaneNamespace: namespace } = this.plan;
    const direct = endpoints.find(({ entryPoint }) => !entryPoints[entryPoint]?.proxy);
    const entryPoint = direct && entryPoints[direct.entryPoint];
    return addService(this, name, {
      ...backend,
      namespace,
      loadBalancer: serviceOwned(entryPoint?.loadBalancer),
      keepsClientAddress: isRestricted(entryPoint) || entryPoint?.knowsClients,
      nodePort: direct?.entryPoint === 'nodePort' ? (direct.port ?? 0) : undefined,
    });
  }

  private addRouter(spec: HostedClusterSpec): HcpRouter | undefined {
    const { plan } = this;
    if (!plan.router) return undefined;
    const { sleeps, ...planned } = plan.router;
    const router = new HcpRouter(this, 'Router', {
      ...planned,
      ...(spec.hibernate && { replicas: 0 }),
      namespace: plan.controlPlaneNamespace,
      publicListener: listener(plan, 'publicRouter'),
      privateListener: listener(plan, 'privateRouter') ?? listener(plan, 'swift'),
      image: componentImage(spec, 'haproxy'),
      clusterDomain: spec.publishing?.clusterDomain,
      openShift: spec.publishing?.managementIngress !== undefined,
      nodeSelector: spec.nodeSelector,
      tolerations: spec.tolerations,
      // The operator copies the cluster's pull secret into the namespace under this name.
      imagePullSecret: spec.pullSecret?.name ? PULL_SECRET : undefined,
    });
    // GitOps would start a sleeping cluster's router again.
    if (sleeps) router.deployment.addJsonPatch(JsonPatch.remove('/spec/replicas'));
    return router;
  }

  private addSharedIngressMember(): ApiObject | undefined {
    const { entryPoints, name, controlPlaneNamespace: namespace, allowedCIDRBlocks } = this.plan;
    if (!entryPoints.sharedIngress) return undefined;
    const spec: SharedIngressMemberSpec = {
      hosts: routedHosts(this.plan, 'sharedIngress'),
      ...(allowedCIDRBlocks.length > 0 && { allowedCIDRBlocks }),
    };
    return new ApiObject(this, 'SharedIngressMember', {
      apiVersion: API_VERSIONS.BuiltIn,
      kind: 'SharedIngressMember',
      metadata: { name, namespace },
      spec,
    });
  }

  /** Shows external-dns the targets that no load balancer Service of this cluster has. */
  private addDnsAliases(): void {
    const aliased = this.plan.records.filter(({ externalName }) => externalName);
    for (const entryPoint of new Set(aliased.map((record) => record.entryPoint))) {
      const records = aliased.filter((record) => record.entryPoint === entryPoint);
      const name = `dns-${entryPoint.toLowerCase()}`;
      const target = records[0]?.externalName ?? '';
      new k8s.KubeService(this, name, {
        metadata: {
          name,
          namespace: this.plan.controlPlaneNamespace,
          annotations: { [EXTERNAL_DNS_ANNOTATION]: records.map((record) => record.name).join(',') },
        },
        spec: { type: 'ExternalName', externalName: target.toLowerCase() },
      });
    }
  }
}
