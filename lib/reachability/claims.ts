import { type IpRange, parseAddress, parseCidr } from '../util/addresses';
import { API_VERSIONS, DEFAULT_CLUSTER_NAMESPACE, SHARED_INGRESS_NAMESPACE } from '../api/group';
import { controlPlaneNamespace, defaultRouteHost, derivedHostname, localHostname } from '../api/hostnames';
import type { ServiceName } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import { at, holdsUnknown, isPending, list, type Resource, text, texts } from './resources';

/** What a client dials. */
export type Dial =
  | { readonly by: 'name'; readonly name: string; readonly strategy: 'Route' | 'LoadBalancer' }
  /** The address that the service's own load balancer is given. */
  | { readonly by: 'loadBalancer' }
  | { readonly by: 'nodePort'; readonly address: string; readonly port?: number };

export interface ServiceClaim {
  readonly service: ServiceName;
  /** Its pods take connections straight from a public load balancer or a node port. */
  readonly isDirect: boolean;
  /** Absent where the internet must not reach it. */
  readonly internet?: Dial;
  /** From the internet or, for a Private cluster, a connected network. */
  readonly externalUser?: Dial;
  readonly dataPlane: Dial;
  /** kubeAPIServerDNSName and previous names, for the same clients as `externalUser`. */
  readonly otherNames?: readonly Dial[];
}

/** What a HostedCluster in the output says about itself. The rest of the output is held to it. */
export interface Claim {
  readonly resource: Resource;
  readonly name: string;
  readonly namespace: string;
  readonly controlPlaneNamespace: string;
  /** Why its edge is not in the output, if it is not. */
  readonly edgeIsElsewhere?: string;
  readonly access: string;
  readonly services: readonly ServiceClaim[];
  readonly allowedBlocks: readonly IpRange[];
  readonly machineNetwork: readonly IpRange[];
  readonly podCIDRs: readonly IpRange[];
  readonly ingressDomain?: string;
  readonly swiftInstance?: string;
}

const ACCESS: Readonly<Record<string, { path: string; unset: string; publishesEveryName?: boolean }>> = {
  AWS: { path: 'aws.endpointAccess', unset: 'Public' },
  Azure: { path: 'azure.topology', unset: 'Public' },
  GCP: { path: 'gcp.endpointAccess', unset: 'Private', publishesEveryName: true },
};

export const isOfHyperShift = ({ value }: Resource): boolean =>
  Object.values(API_VERSIONS).includes(String(value.apiVersion));

type Basics = Omit<Claim, 'services'>;

function publicDial(cluster: Basics, service: ServiceName, strategy: unknown): Dial {
  const type = text(strategy, 'type');
  if (type === 'NodePort') {
    const port = Number(at(strategy, 'nodePort.port')) || undefined;
    return { by: 'nodePort', address: text(strategy, 'nodePort.address') ?? '', port };
  }
  if (type === 'LoadBalancer') {
    const name = text(strategy, 'loadBalancer.hostname')?.toLowerCase();
    return name ? { by: 'name', name, strategy: type } : { by: 'loadBalancer' };
  }
  const assigned = defaultRouteHost(service, cluster.controlPlaneNamespace, cluster.ingressDomain ?? 'invalid');
  return { by: 'name', name: text(strategy, 'route.hostname')?.toLowerCase() ?? assigned, strategy: 'Route' };
}

function serviceClaim(cluster: Basics, service: ServiceName, strategy: unknown, everyName: boolean): ServiceClaim {
  const { access } = cluster;
  const outside = publicDial(cluster, service, strategy);
  const local: Dial = { by: 'name', name: localHostname(service, cluster.name), strategy: 'Route' };
  const isForUsers = service === 'APIServer' || service === 'OAuthServer';
  if (access === 'Private') {
    const isNamed = isForUsers && text(strategy, 'route.hostname') !== undefined;
    return { service, isDirect: false, externalUser: isNamed ? outside : local, dataPlane: local };
  }
  const internet = access === 'Public' || isForUsers || everyName ? outside : undefined;
  const isDirect = internet !== undefined && text(strategy, 'type') !== 'Route';
  return { service, isDirect, internet, externalUser: internet, dataPlane: access === 'Public' ? outside : local };
}

/** A name for node ports leads to the nodes, which are not in the output. */
function otherNames(
  { resource, name: cluster }: Basics,
  { service, externalUser }: ServiceClaim,
  strategy?: string,
): Dial[] {
  if (!externalUser || (strategy !== 'Route' && strategy !== 'LoadBalancer')) return [];
  const previous = at(resource.value, 'spec.publishing.previous');
  const domain = strategy === 'Route' ? text(previous, 'externalDnsDomain') : undefined;
  const names = [
    service === 'APIServer' ? text(resource.value, 'spec.kubeAPIServerDNSName') : undefined,
    text(previous, `hostnames.${service}`) ?? (domain && derivedHostname(service, cluster, domain)),
  ];
  return names.flatMap((name) =>
    name && !parseAddress(name) ? { by: 'name', name: name.toLowerCase(), strategy } : [],
  );
}

function whyEdgeIsElsewhere({ value }: Resource): string | undefined {
  if (value.apiVersion === API_VERSIONS.Upstream) return 'the upstream operator builds the edge of this cluster';
  if (text(value, 'spec.publishing.edge') === 'Constructs') return undefined;
  return 'the operator builds the edge of this cluster, unless it goes through hsc synth or a HostedClusterStack first';
}

export function claimOf(resource: Resource): Claim {
  const { name, namespace = DEFAULT_CLUSTER_NAMESPACE } = resource;
  const { spec } = resource.value;
  const ranges = (blocks: unknown[]): IpRange[] => blocks.flatMap((block) => parseCidr(String(block)) ?? []);
  const access = ACCESS[text(spec, 'platform.type') ?? ''];
  const swiftInstance = text(spec, 'platform.azure.private.swift.podNetworkInstance');
  const unset = swiftInstance ? 'PublicAndPrivate' : (access?.unset ?? 'Public');
  const cluster: Basics = {
    resource,
    name,
    namespace,
    controlPlaneNamespace: controlPlaneNamespace(namespace, name),
    edgeIsElsewhere: whyEdgeIsElsewhere(resource),
    access: (access && text(spec, `platform.${access.path}`)) || unset,
    allowedBlocks: ranges(texts(spec, 'networking.apiServer.allowedCIDRBlocks')),
    machineNetwork: ranges(list(spec, 'networking.machineNetwork').map((entry) => at(entry, 'cidr'))),
    podCIDRs: ranges(texts(spec, 'publishing.managementPodCIDRs')),
    ingressDomain: text(spec, 'publishing.managementIngress.domain')?.toLowerCase(),
    swiftInstance,
  };
  const hasOAuthServer = !['OIDC', 'None'].includes(text(spec, 'configuration.authentication.type') ?? '');
  const services = SERVICE_NAMES.filter((service) => hasOAuthServer || service !== 'OAuthServer').map((service) => {
    const entry = list(spec, 'services').find((each) => at(each, 'service') === service);
    const strategy = at(entry, 'servicePublishingStrategy');
    const claim = serviceClaim(cluster, service, strategy, access?.publishesEveryName ?? false);
    const isPublished = claim.internet ?? (service === 'APIServer' || service === 'OAuthServer');
    return { ...claim, otherNames: isPublished ? otherNames(cluster, claim, text(strategy, 'type')) : [] };
  });
  return { ...cluster, services };
}

/** The fields that a claim is read from. Where one is not known yet, nothing can be followed. */
const CLAIM_FIELDS = [
  'metadata.name',
  'metadata.namespace',
  'spec.platform.type',
  ...Object.values(ACCESS).map(({ path }) => `spec.platform.${path}`),
  'spec.networking.apiServer.allowedCIDRBlocks',
  'spec.kubeAPIServerDNSName',
  'spec.publishing.gateway',
  'spec.publishing.previous',
  'spec.publishing.managementIngress',
  'spec.publishing.managementPodCIDRs',
];

/** Whether enough of the HostedCluster is known to tell what it promises. */
export function isReadable({ resource: { value }, services }: Claim): boolean {
  const names = services.map(({ externalUser }) => (externalUser?.by === 'name' ? externalUser.name : ''));
  return (
    !isPending(value, 'spec.services') &&
    !holdsUnknown(names) &&
    !CLAIM_FIELDS.some((path) => isPending(value, path) || holdsUnknown(at(value, path)))
  );
}

export function sharedIngressNamespace(cluster?: Claim): string {
  return text(cluster?.resource.value, 'spec.publishing.sharedIngressNamespace') ?? SHARED_INGRESS_NAMESPACE;
}
