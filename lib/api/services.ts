import * as z from 'zod';
import { SHARED_INGRESS_NAMESPACE } from './group';
import { block, cidr, dnsLabel, flag, hostname, hostOrAddress, objectName, oneOf } from './fields';
import { optional, required, stringMap } from './fields';
import { SERVICE_NAMES } from './names';

/** One of the four services that a control plane publishes. */
export type ServiceName = (typeof SERVICE_NAMES)[number];

export const STRATEGY_TYPES = ['LoadBalancer', 'NodePort', 'Route'] as const;
/** A way to publish a service. */
export type StrategyType = (typeof STRATEGY_TYPES)[number];

/** The field of a strategy that holds the options of each type. */
export const STRATEGY_OPTION_KEYS = { LoadBalancer: 'loadBalancer', NodePort: 'nodePort', Route: 'route' } as const;

const hostnameOptions = block('HostnameOptions', {
  hostname: optional(hostname, 'The name that clients dial.', 'derived from a domain, or the assigned address'),
});

const nodePortOptions = block('NodePortOptions', {
  address: required(hostOrAddress, 'The name or address at which clients reach a node of the management cluster.'),
  port: optional(z.int32().min(0).max(65535), 'The node port.', 'assigned by the management cluster, as with 0'),
});

const strategy = block('ServicePublishingStrategy', {
  type: required(
    z.enum([...STRATEGY_TYPES, 'None', 'S3']),
    'How it is published. None and S3 fit retired services only.',
  ),
  loadBalancer: optional(hostnameOptions, 'Options of the LoadBalancer type.'),
  nodePort: optional(nodePortOptions, 'Options of the NodePort type, which needs them.'),
  route: optional(hostnameOptions, 'Options of the Route type.'),
});

export const services = z
  .array(
    block('ServiceEntry', {
      service: required(z.enum([...SERVICE_NAMES, 'OIDC', 'OVNSbDb']), 'The service. OIDC and OVNSbDb are retired.'),
      servicePublishingStrategy: required(strategy, 'How clients reach it.'),
    }),
  )
  .max(6);

const managementIngress = block('ManagementIngress', {
  domain: required(hostname, 'The wildcard domain of the default router, such as apps.management.example.com.'),
  excludesPrivateRoutes: optional(
    flag,
    'Declares that every public router has the route selector `!hypershift.openshift.io/hosted-control-plane`. Without that, OpenShift serves private Routes to the internet.',
    'false',
  ),
  privateShard: optional(
    z.enum(['Create', 'Existing']),
    'Whether the internal ingress shard of a private cluster is synthesized, or made by someone else.',
    'Create',
  ),
});

const gateway = block('GatewayReference', {
  name: required(objectName, 'The name of the Gateway. It needs a TLS listener on port 443, in Passthrough mode.'),
  namespace: required(dnsLabel, 'The namespace of the Gateway.'),
  sectionName: optional(objectName, 'The name of that listener.', 'every listener that takes the routes'),
  podNamespace: optional(dnsLabel, "Where the Gateway's proxies run. NetworkPolicies admit its pods.", 'namespace'),
});

const routeVia = oneOf('RouteVia', ['HcpRouter', 'ManagementIngress', 'SharedIngress', 'Gateway']);

const previousHost = (what: string): z.ZodType => optional(hostOrAddress, `The name or address that ${what} had.`);

const previous = block('PreviousPublishing', {
  externalDnsDomain: optional(hostname, 'The domain that the hostnames were derived from.'),
  nodePortAddress: optional(hostOrAddress, 'The address that the node ports were reached at.'),
  routeVia: optional(routeVia, 'What served the Routes.', 'what serves them now'),
  hostnames: optional(
    block('PreviousHostnames', {
      APIServer: previousHost('the API server'),
      OAuthServer: previousHost('the OAuth server'),
      Konnectivity: previousHost('Konnectivity'),
      Ignition: previousHost('the Ignition server'),
    }),
    'By service. These come before the domain and the address above.',
  ),
});

export const loadBalancerCIDRs = z
  .array(
    cidr.refine((value) => !value.endsWith('/0'), 'would let any client forge its address: name the load balancer'),
  )
  .min(1)
  .max(16);

const clientAddress = block('ClientAddress', {
  from: required(
    z.enum(['Source', 'ProxyProtocol']),
    "Whether the public load balancer keeps the client's address as the source, or sends it in a PROXY header.",
  ),
  loadBalancerCIDRs: optional(
    loadBalancerCIDRs,
    'Where the load balancer connects from. ProxyProtocol needs it, and believes no header from elsewhere.',
  ),
  loadBalancerAnnotations: optional(stringMap, "What asks the router's load balancer to pass the address on."),
});

const address = (what: string): z.ZodType => optional(hostOrAddress, `The address of ${what}.`);

const addresses = block('PublishingAddresses', {
  apiServer: address("the API server's load balancer"),
  konnectivity: address("Konnectivity's load balancer"),
  publicRouter: address("the router's public load balancer"),
  privateRouter: address("the router's internal load balancer"),
  privateIngress: address("the private ingress shard's load balancer"),
  sharedIngress: address("the shared ingress's load balancer"),
  gateway: address('the Gateway'),
  privateEndpoint: address('the private endpoint in the guest network'),
});

export const publishing = block('Publishing', {
  edge: optional(
    z.enum(['Constructs', 'Operator']),
    'Who creates the Services, routers and network policies.',
    'Operator; the constructs write Constructs',
  ),
  routeVia: optional(
    routeVia,
    'What serves the services that are published by Route.',
    'follows from the platform, the hostnames and the management cluster',
  ),
  externalDnsDomain: optional(
    hostname,
    'The domain for derived hostnames: api-NAME.DOMAIN, oauth-NAME.DOMAIN and so on.',
  ),
  nodePortAddress: optional(hostOrAddress, 'Makes NodePort on this address the default for every service.'),
  managementIngress: optional(managementIngress, "The management cluster's OpenShift ingress.", 'it has none'),
  gateway: optional(gateway, 'The Gateway that `routeVia: Gateway` stands for.'),
  previous: optional(
    previous,
    'How the cluster was published before a move. It stays in service until this is removed.',
  ),
  clientAddress: optional(
    clientAddress,
    "Has the router log and filter by each client's own address, and the OAuth server limit guesses by it.",
  ),
  sharedIngressNamespace: optional(dnsLabel, 'Where the shared ingress runs.', SHARED_INGRESS_NAMESPACE),
  loadBalancerOwner: optional(z.enum(['Service', 'Pulumi']), 'Who creates the load balancers.', 'Service'),
  dnsOwner: optional(z.enum(['ExternalDNS', 'Pulumi', 'User']), 'Who creates the public DNS records.', 'ExternalDNS'),
  addresses: optional(addresses, 'Addresses that were reserved or created outside the management cluster.'),
  clusterDomain: optional(objectName, 'The DNS domain of Services in the management cluster.', 'cluster.local'),
  managementPodCIDRs: optional(
    z.array(cidr).max(16),
    'Pod ranges of the management cluster that the operator cannot find by itself. No load balancer may have its address in one.',
  ),
});
