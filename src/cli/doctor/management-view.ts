import { KONNECTIVITY_SIGNER, ROOT_CA } from '../../contracts/control-plane';
import { SHARED_INGRESS } from '../../../lib/api/backends';
import { edgeOwner } from '../../../lib/publishing/edge-owner';
import { gatewayProblem, TlsRoute } from '../../contracts/gateway';
import { leadsToWaker, SERVICE_NAME_LABEL } from '../../contracts/sleep';
import { SHARED_INGRESS_NAMESPACE } from '../../../lib/api/group';
import { routeName } from '../../../lib/api/hostnames';
import type { ServiceName } from '../../../lib/api/services';
import type { Endpoint, EntryPoint } from '../../../lib/publishing/plan-types';
import { at, list, text } from '../../../lib/reachability/resources';
import { ConfigMap, EndpointSlice, Service } from '../../runtime/kinds';
import { defineKind, type Kind, type KubeObject } from '../../runtime/objects';
import { hasCode } from '../../runtime/transport';
import { type LiveCluster, oneLine } from '../live/clusters';
import type { ManagementApi } from '../live/management';
import { broken, type Check, type HopName, ok, skipped } from './checks';

const Route = defineKind('route.openshift.io/v1', 'Route', 'routes');

/** The ConfigMap with the CA of each service's certificate. Upstream keeps Ignition's in a Secret, which is not read. */
const AUTHORITIES: Readonly<Record<'BuiltIn' | 'Upstream', Partial<Record<ServiceName, string>>>> = {
  BuiltIn: { APIServer: ROOT_CA, OAuthServer: ROOT_CA, Ignition: ROOT_CA, Konnectivity: KONNECTIVITY_SIGNER },
  Upstream: { APIServer: 'root-ca', OAuthServer: 'root-ca', Konnectivity: 'konnectivity-ca-bundle' },
};

/** The first hop's check, with what only the live objects can tell about it. */
export interface Entry {
  readonly check: Check;
  readonly host?: string;
  readonly port?: number;
  /** Where the endpoint's name ought to lead. */
  readonly addresses?: readonly string[];
}

class Forbidden extends Error {}

/** What the management cluster's objects say about one hosted cluster's paths. Each list is read once. */
export class ManagementView {
  private readonly lists = new Map<string, Promise<KubeObject[] | undefined>>();
  private readonly namespace: string;

  constructor(
    private readonly api: ManagementApi,
    private readonly cluster: LiveCluster,
  ) {
    this.namespace = cluster.plan.controlPlaneNamespace;
  }

  entry(endpoint: Endpoint, entryPoint: EntryPoint): Promise<Entry> {
    const { loadBalancer, id } = entryPoint;
    if (id === 'nodePort') return this.nodePort(endpoint).catch(skipIfForbidden('nodePort'));
    if (id === 'managementIngress') return this.route(endpoint).catch(skipIfForbidden('route'));
    if (id === 'gateway') return this.tlsRoute(endpoint).catch(skipIfForbidden('route'));
    if (id === 'sharedIngress') return this.balancer(...this.sharedIngress).catch(skipIfForbidden('loadBalancer'));
    const isExisting =
      id === 'privateIngress' && this.cluster.object.spec.publishing?.managementIngress?.privateShard === 'Existing';
    if (!loadBalancer || loadBalancer.owner === 'Pulumi' || isExisting)
      return Promise.resolve({ check: skipped('loadBalancer', 'no Service shows its state') });
    return this.balancer(loadBalancer.namespace, loadBalancer.serviceName).catch(skipIfForbidden('loadBalancer'));
  }

  async router(endpoint: Endpoint, { proxy, id, visibility }: EntryPoint): Promise<Check[]> {
    if (id === 'privateIngress') return [(await this.route(endpoint).catch(skipIfForbidden('route'))).check];
    if (proxy === 'SharedIngress') return [await this.ready('router', ...this.sharedIngress)];
    return proxy === 'HcpRouter'
      ? [await this.ready('router', this.namespace, visibility === 'Public' ? 'router' : 'private-router')]
      : [];
  }

  /** Whether a Service has a pod that is ready. */
  async ready(hop: HopName, namespace: string, service: string): Promise<Check> {
    const slices = await this.list(EndpointSlice, namespace).catch(skipIfForbidden(hop));
    if (slices && 'check' in slices) return slices.check;
    const own = (slices ?? []).filter(
      (slice) => slice.metadata.labels?.[SERVICE_NAME_LABEL] === service && !leadsToWaker(slice),
    );
    const ready = own.flatMap(({ endpoints }) => endpoints ?? []).filter((each) => each.conditions?.ready !== false);
    const { size } = new Set(ready.map(({ targetRef, addresses }) => targetRef?.name ?? addresses[0]));
    if (size > 0) return ok(hop, `${size} ready behind the Service ${service}`);
    const detail = `no ${hop === 'router' ? 'router ' : ''}pod is ready behind the Service ${namespace}/${service}`;
    return broken(hop, detail, `start them, or find why they fail: kubectl -n ${namespace} get deployments,pods`);
  }

  /** The CA that signs a service's certificate, in PEM, if it can be read. */
  async authority(service: ServiceName): Promise<string | undefined> {
    const name = AUTHORITIES[this.cluster.plan.operator][service];
    const all = await this.list(ConfigMap, this.namespace).catch((error) =>
      error instanceof Forbidden ? [] : Promise.reject(error),
    );
    return all?.find(({ metadata }) => metadata.name === name)?.data?.['ca.crt'];
  }

  private get sharedIngress(): [namespace: string, service: string] {
    const { object, plan } = this.cluster;
    const namespace = object.spec.publishing?.sharedIngressNamespace ?? SHARED_INGRESS_NAMESPACE;
    return [namespace, plan.operator === 'Upstream' ? 'router' : SHARED_INGRESS.serviceName];
  }

  private list<T extends KubeObject>(kind: Kind<T>, namespace: string): Promise<T[] | undefined> {
    const key = `${kind.plural} in ${namespace}`;
    const forbidden = (error: unknown): never => {
      throw hasCode(error, 403) ? new Forbidden(`you may not list ${key}`) : error;
    };
    if (!this.lists.has(key)) this.lists.set(key, this.api.list(kind, namespace).catch(forbidden));
    return this.lists.get(key) as Promise<T[] | undefined>;
  }

  private async service(namespace: string, ...names: string[]): Promise<Service | undefined> {
    const all = (await this.list(Service, namespace)) ?? [];
    return names.map((name) => all.find(({ metadata }) => metadata.name === name)).find(Boolean);
  }

  private missing(hop: HopName, what: string): Entry {
    const isOurs = edgeOwner(this.cluster.object.spec) === 'Constructs';
    const cure = isOurs
      ? "apply the cluster's manifests again"
      : "the operator creates it: read the conditions, and the operator's log";
    return { check: broken(hop, `${what} does not exist`, cure) };
  }

  private async balancer(namespace: string, name: string): Promise<Entry> {
    const service = await this.service(namespace, name);
    if (service?.spec?.type !== 'LoadBalancer')
      return this.missing('loadBalancer', `the LoadBalancer Service ${namespace}/${name}`);
    const addresses = (service.status?.loadBalancer?.ingress ?? []).flatMap(({ hostname, ip }) => hostname ?? ip ?? []);
    if (addresses.length > 0) return { check: ok('loadBalancer', addresses.join(', ')), host: addresses[0], addresses };
    const cure = `read its events with kubectl -n ${namespace} describe service ${service.metadata.name}; without a cloud, install MetalLB or the like, or publish by NodePort`;
    const detail = `the Service ${namespace}/${service.metadata.name} is pending: it has no address`;
    return { check: broken('loadBalancer', detail, cure) };
  }

  private async nodePort({ service, port }: Endpoint): Promise<Entry> {
    const name = this.cluster.plan.services[service]?.backend.serviceName ?? '';
    const assigned = (await this.service(this.namespace, `${name}-proxy`, name))?.spec?.ports?.[0]?.nodePort;
    if (!assigned) return this.missing('nodePort', `the NodePort Service ${this.namespace}/${name}`);
    if (!port || port === assigned) return { check: ok('nodePort', String(assigned)), port: assigned };
    const detail = `clients dial ${port}, but the Service ${name} has ${assigned}`;
    return { check: broken('nodePort', detail, `set its nodePort to ${port}`) };
  }

  private async tlsRoute(endpoint: Endpoint): Promise<Entry> {
    const routes = await this.list(TlsRoute, this.namespace);
    const problem = gatewayProblem(this.cluster.plan, endpoint, (name) =>
      routes?.find(({ metadata }) => metadata.name === name),
    );
    const cure = `see kubectl -n ${this.namespace} describe tlsroutes, and the Gateway's listeners and allowedRoutes`;
    return { check: problem ? broken('route', problem.message, cure) : ok('route', 'the Gateway has accepted it') };
  }

  private async route({ service, host }: Endpoint): Promise<Entry> {
    const routes = await this.list(Route, this.namespace);
    if (!routes) {
      const cure = 'it is not OpenShift: set routeVia to HcpRouter, or publish by LoadBalancer or NodePort';
      return { check: broken('route', 'the management cluster does not serve Routes', cure) };
    }
    const route = routes.find((each) =>
      host ? text(each, 'spec.host') === host : each.metadata.name === routeName(service),
    );
    if (!route) return this.missing('route', `a Route for ${host ?? service}`);
    const verdicts = list(route, 'status.ingress')
      .flatMap((each) => list(each, 'conditions'))
      .filter((each) => at(each, 'type') === 'Admitted');
    const found = { host: text(route, 'spec.host') };
    if (verdicts.some((each) => at(each, 'status') === 'True'))
      return { ...found, check: ok('route', `${route.metadata.name} is admitted`) };
    const reason = oneLine(text(verdicts[0], 'message')) || 'no router selects it';
    const cure = "check the IngressControllers' selectors, and that no older Route has its host";
    return { ...found, check: broken('route', `the Route ${route.metadata.name} is not admitted: ${reason}`, cure) };
  }
}

function skipIfForbidden(hop: HopName): (error: unknown) => Promise<Entry> {
  return async (error) => (error instanceof Forbidden ? { check: skipped(hop, error.message) } : Promise.reject(error));
}
