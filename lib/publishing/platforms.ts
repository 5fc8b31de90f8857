import type { OperatorType } from '../api/group';
import type { FieldPath } from '../util/problems';
import type { ServiceName, StrategyType } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import type { Architecture, EndpointAccess, Platform, PlatformType, RouteVia } from '../api/types.generated';
import type { UpstreamFeature } from '../api/upstream-releases';
import type { PrivateLinkKind, Visibility } from './plan-types';

type Strategies = Readonly<Record<ServiceName, readonly StrategyType[]>>;
type Annotations = Readonly<Record<string, string>>;

/** Everything about publishing that differs by platform. */
export interface PlatformTraits {
  readonly label: string;
  /** The types that each operator can publish with. An operator that is not listed cannot run the platform. */
  readonly strategies: Readonly<Partial<Record<OperatorType, Strategies>>>;
  /** The API server's strategy when nothing asks for another. */
  readonly defaultStrategy: StrategyType;
  /** The field that says who may connect. A platform with none is Public. */
  readonly access?: { readonly path: FieldPath; readonly default: EndpointAccess };
  readonly privateLink?: PrivateLinkKind;
  /** What the built-in operator prefers for Routes. Otherwise that follows from the API server's strategy. */
  readonly routeVia?: RouteVia;
  /** Services that need a hostname whenever they are published by Route, beyond what routing itself demands. */
  readonly hostnamesRequired?: (access: EndpointAccess, operator: OperatorType) => readonly ServiceName[];
  /** Missing hostnames become siblings of the API server's. */
  readonly derivesFromApiHostname?: boolean;
  /** Konnectivity and Ignition keep a public name although nodes have a private path. */
  readonly publishesNodeServices?: boolean;
  readonly loadBalancerAnnotations?: (visibility: Visibility, access: EndpointAccess) => Annotations;
  /** What makes a load balancer keep the client's address, where it might not. */
  readonly keepsSourceWith?: Annotations;
  /** Pulumi can create a load balancer here and attach pods to it. */
  readonly attachesPods?: boolean;
  /** Load balancers get a generated name, and cannot be given an address. */
  readonly namesLoadBalancers?: boolean;
  /** What the upstream operator and its API do differently here. */
  readonly upstream?: {
    /** What a release must have to run the platform, to make its private link, and to make a public router there. */
    readonly feature?: UpstreamFeature;
    readonly privateLinkFeature?: UpstreamFeature;
    readonly routerFeature?: UpstreamFeature;
    /** Only the installer's tech preview CRDs have the platform. */
    readonly isTechPreview?: boolean;
    /** What its command line does without a base domain. Elsewhere one is required. */
    readonly baseDomain?: 'Passthrough' | 'Placeholder';
    /** The machine range that its command line supplies. */
    readonly machineNetwork?: string;
    /** The API server's strategy on a Public cluster with no domain, if not `defaultStrategy`. */
    readonly publicStrategy?: StrategyType;
    /** Its defaulting webhook adds the services that are left out. */
    readonly defaultsServices?: boolean;
    /** The port of its load balancer for the API server. */
    readonly apiPort?: number;
    /** It builds a private link to that load balancer too, not only to the router's. */
    readonly linksApiLoadBalancer?: boolean;
    /** Upstream refuses a missing service or hostname, so those problems cannot be acknowledged. */
    readonly checksServices?: boolean;
    /** It checks neither node ports nor address ranges. */
    readonly skipsNetworkChecks?: boolean;
    /** The platform's block may be left out. */
    readonly needsNoBlock?: boolean;
    readonly servicesMayChange?: boolean;
    /** A running cluster can neither become Public nor stop being so. */
    readonly fixesPublicAccess?: boolean;
  };
  readonly optionalServices?: readonly ServiceName[];
  readonly hasNoHcpRouter?: boolean;
  readonly zoneSpread: 'Required' | 'Preferred';
  readonly architectures: readonly Architecture[];
  readonly scalesFromZero?: boolean;
}

const ROUTE = ['Route'] as const;
const ROUTE_OR_LB = ['Route', 'LoadBalancer'] as const;
const ROUTE_OR_NODE_PORT = ['Route', 'NodePort'] as const;
const ANY = ['Route', 'LoadBalancer', 'NodePort'] as const;

const ROUTES_ONLY: Strategies = { APIServer: ROUTE, OAuthServer: ROUTE, Konnectivity: ROUTE, Ignition: ROUTE };
const GENERIC: Strategies = {
  APIServer: ANY,
  OAuthServer: ROUTE_OR_NODE_PORT,
  Konnectivity: ANY,
  Ignition: ROUTE_OR_NODE_PORT,
};
const AWS_STRATEGIES: Strategies = { ...ROUTES_ONLY, APIServer: ROUTE_OR_LB };
const ON_PREMISES = { BuiltIn: { ...GENERIC, Konnectivity: ROUTE_OR_NODE_PORT }, Upstream: GENERIC };

const USER_SERVICES = ['APIServer', 'OAuthServer'] as const;
const SERVICE_BETA = 'service.beta.kubernetes.io';

function awsAnnotations(visibility: Visibility, access: EndpointAccess): Annotations {
  const aws = `${SERVICE_BETA}/aws-load-balancer`;
  return {
    [`${aws}-type`]: 'nlb',
    // The two controllers that read these disagree on the default scheme, and on how to ask for the other.
    [`${aws}-scheme`]: visibility === 'Public' ? 'internet-facing' : 'internal',
    ...(visibility === 'Private' && { [`${aws}-internal`]: 'true' }),
    // An interface endpoint may sit in a zone that has no router pod.
    ...(access !== 'Public' && {
      [`${aws}-cross-zone-load-balancing-enabled`]: 'true',
      [`${aws}-attributes`]: 'load_balancing.cross_zone.enabled=true',
    }),
  };
}

const whenPrivate =
  (annotations: Annotations) =>
  (visibility: Visibility): Annotations =>
    visibility === 'Private' ? annotations : {};

const CLOUD = { zoneSpread: 'Required', architectures: ['amd64', 'arm64'] } as const;

/** On an Azure management cluster, 6443 is taken by that cluster's own API server. */
export const AZURE_API_PORT = 7443;

const AZURE = {
  ...CLOUD,
  defaultStrategy: 'Route',
  privateLink: 'azurePrivateLink',
  loadBalancerAnnotations: whenPrivate({ [`${SERVICE_BETA}/azure-load-balancer-internal`]: 'true' }),
  upstream: { apiPort: AZURE_API_PORT, fixesPublicAccess: true, privateLinkFeature: 'azurePrivateLink' },
  scalesFromZero: true,
} as const;

const OWN_HARDWARE = {
  strategies: { BuiltIn: GENERIC, Upstream: GENERIC },
  defaultStrategy: 'LoadBalancer',
  derivesFromApiHostname: true,
  zoneSpread: 'Preferred',
  architectures: ['amd64'],
} as const;

const PLATFORMS: Readonly<Record<PlatformType | 'ManagedAzure', PlatformTraits>> = {
  AWS: {
    ...CLOUD,
    label: 'AWS',
    strategies: { BuiltIn: AWS_STRATEGIES, Upstream: AWS_STRATEGIES },
    defaultStrategy: 'LoadBalancer',
    access: { path: ['aws', 'endpointAccess'], default: 'Public' },
    privateLink: 'awsPrivateLink',
    hostnamesRequired: (_access, operator) => (operator === 'Upstream' ? ['APIServer'] : []),
    loadBalancerAnnotations: awsAnnotations,
    keepsSourceWith: {
      [`${SERVICE_BETA}/aws-load-balancer-target-group-attributes`]: 'preserve_client_ip.enabled=true',
    },
    upstream: { linksApiLoadBalancer: true, checksServices: true },
    attachesPods: true,
    namesLoadBalancers: true,
    scalesFromZero: true,
  },
  ManagedAzure: {
    ...AZURE,
    label: 'managed Azure',
    strategies: { BuiltIn: ROUTES_ONLY, Upstream: { ...ROUTES_ONLY, APIServer: ANY } },
    access: { path: ['azure', 'topology'], default: 'PublicAndPrivate' },
    routeVia: 'SharedIngress',
    hostnamesRequired: () => USER_SERVICES,
  },
  Azure: {
    ...AZURE,
    label: 'self-managed Azure',
    strategies: { BuiltIn: ROUTES_ONLY, Upstream: { ...ROUTES_ONLY, APIServer: ANY, OAuthServer: ROUTE_OR_LB } },
    access: { path: ['azure', 'topology'], default: 'Public' },
    routeVia: 'ManagementIngress',
    hostnamesRequired: (access, operator) => {
      if (operator === 'Upstream') return [];
      return access === 'Public' ? SERVICE_NAMES : USER_SERVICES;
    },
    upstream: { ...AZURE.upstream, routerFeature: 'azureRouter', publicStrategy: 'LoadBalancer' },
  },
  GCP: {
    ...CLOUD,
    label: 'GCP',
    strategies: { BuiltIn: ROUTES_ONLY, Upstream: GENERIC },
    defaultStrategy: 'Route',
    access: { path: ['gcp', 'endpointAccess'], default: 'Private' },
    privateLink: 'gcpPrivateServiceConnect',
    hostnamesRequired: (access, operator) => (access === 'Private' || operator === 'Upstream' ? [] : USER_SERVICES),
    upstream: { feature: 'gcp', privateLinkFeature: 'gcpPrivate', isTechPreview: true },
    publishesNodeServices: true,
    loadBalancerAnnotations: whenPrivate({ 'networking.gke.io/load-balancer-type': 'Internal' }),
  },
  KubeVirt: {
    ...OWN_HARDWARE,
    label: 'KubeVirt',
    strategies: ON_PREMISES,
    architectures: ['amd64', 's390x'],
    upstream: { needsNoBlock: true, baseDomain: 'Passthrough', defaultsServices: true },
  },
  Agent: {
    ...OWN_HARDWARE,
    label: 'Agent',
    strategies: ON_PREMISES,
    defaultStrategy: 'NodePort',
    routeVia: 'ManagementIngress',
    architectures: ['amd64', 'arm64'],
    upstream: { baseDomain: 'Placeholder' },
  },
  None: {
    ...OWN_HARDWARE,
    label: 'platform None',
    defaultStrategy: 'NodePort',
    architectures: ['amd64', 'arm64'],
    upstream: { baseDomain: 'Placeholder' },
  },
  OpenStack: { ...OWN_HARDWARE, label: 'OpenStack', upstream: { isTechPreview: true, machineNetwork: '10.0.0.0/16' } },
  PowerVS: { ...OWN_HARDWARE, label: 'PowerVS' },
  IBMCloud: {
    ...OWN_HARDWARE,
    label: 'IBM Cloud',
    strategies: { Upstream: GENERIC },
    derivesFromApiHostname: false,
    upstream: { apiPort: 2040, skipsNetworkChecks: true, needsNoBlock: true, servicesMayChange: true },
    optionalServices: ['Ignition'],
    hasNoHcpRouter: true,
  },
};

export function isManagedAzure(platform: Platform): boolean {
  return (
    platform.type === 'Azure' &&
    platform.azure?.azureAuthenticationConfig?.azureAuthenticationConfigType === 'ManagedIdentities'
  );
}

export function traitsOf(platform: Platform): PlatformTraits {
  return PLATFORMS[isManagedAzure(platform) ? 'ManagedAzure' : platform.type];
}
