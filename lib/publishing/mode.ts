import { valueAt } from '../util/json';
import type { ServiceName } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import type {
  EndpointAccess,
  HostedClusterObject,
  HostedClusterSpec,
  Publishing,
  ServicePublishingStrategy,
} from '../api/types.generated';
import { DEFAULT_CLUSTER_NAMESPACE, type OperatorType, UPSTREAM_GROUP } from '../api/group';
import { controlPlaneVersionOf, releaseHas, SWIFT_ANNOTATION, type UpstreamFeature } from '../api/upstream-releases';
import { controlPlaneNamespace } from '../api/hostnames';
import type { EntryPointId } from './plan-types';
import { isManagedAzure, type PlatformTraits, traitsOf } from './platforms';

/** The upstream operator sets it on KubeVirt clusters. */
const MANAGEMENT_PLATFORM_ANNOTATION = `${UPSTREAM_GROUP}/management-platform`;

/** The few facts about a cluster from which the rest of its plan follows. */
export interface Mode {
  readonly name: string;
  readonly namespace: string;
  readonly controlPlaneNamespace: string;
  readonly operator: OperatorType;
  readonly spec: HostedClusterSpec;
  readonly publishing: Publishing;
  readonly traits: PlatformTraits;
  /** The OpenShift version of an upstream cluster, if it is known. */
  readonly release?: string;
  readonly declaredAccess: EndpointAccess;
  /** What an upstream cluster's release needs to give the declared access. */
  readonly privacyFeature?: UpstreamFeature;
  /** The access that the cluster really has: Public, if its release lacks that feature. */
  readonly access: EndpointAccess;
  readonly managementIsAzure: boolean;
  readonly usesSwift: boolean;
  /** What serves Routes to the internet, if the cluster is public. */
  readonly publicRoutes: EntryPointId;
  /** What serves Routes to the guest network, if the cluster has a private path. */
  readonly privateRoutes: EntryPointId;
}

/** As upstream, the first entry for a service counts. */
export function strategyOf(spec: HostedClusterSpec, service: ServiceName): ServicePublishingStrategy | undefined {
  return spec.services?.find((entry) => entry.service === service)?.servicePublishingStrategy;
}

export function hostnameOf(strategy: ServicePublishingStrategy | undefined): string | undefined {
  return (strategy?.type === 'LoadBalancer' ? strategy.loadBalancer : strategy?.route)?.hostname;
}

export function hasOAuthServer(spec: HostedClusterSpec, operator: OperatorType): boolean {
  const type = spec.configuration?.authentication?.type;
  return type !== 'OIDC' && (type !== 'None' || operator === 'Upstream');
}

/** Whether the service has a public endpoint when it is published by Route. */
export function isRoutedPublicly({ access, operator, traits }: Mode, service: ServiceName): boolean {
  if (access !== 'PublicAndPrivate') return access === 'Public';
  return (
    service === 'APIServer' ||
    service === 'OAuthServer' ||
    (operator === 'BuiltIn' && traits.publishesNodeServices === true)
  );
}

export const PUBLIC_ENTRY_POINTS = {
  HcpRouter: 'publicRouter',
  ManagementIngress: 'managementIngress',
  SharedIngress: 'sharedIngress',
  Gateway: 'gateway',
} as const;

function builtInPublicRoutes(spec: HostedClusterSpec, traits: PlatformTraits): EntryPointId {
  const { routeVia, managementIngress } = spec.publishing ?? {};
  if (routeVia) return PUBLIC_ENTRY_POINTS[routeVia];
  const apiIsRouted = strategyOf(spec, 'APIServer')?.type === 'Route';
  const preferred = traits.routeVia ?? (apiIsRouted ? 'HcpRouter' : 'ManagementIngress');
  return preferred === 'ManagementIngress' && !managementIngress ? 'publicRouter' : PUBLIC_ENTRY_POINTS[preferred];
}

function upstreamPublicRoutes(spec: HostedClusterSpec, traits: PlatformTraits, release?: string): EntryPointId {
  if (isManagedAzure(spec.platform)) return 'sharedIngress';
  const api = strategyOf(spec, 'APIServer');
  const needed = traits.upstream?.routerFeature;
  const hasRouter = !traits.hasNoHcpRouter && (!needed || releaseHas(release, needed));
  return api?.type === 'Route' && api.route?.hostname && hasRouter ? 'publicRouter' : 'managementIngress';
}

/** The spec as upstream's defaulting webhook leaves it. */
function withWebhookServices(spec: HostedClusterSpec): HostedClusterSpec {
  const added = SERVICE_NAMES.filter((service) => !strategyOf(spec, service)).map((service) => ({
    service,
    servicePublishingStrategy: { type: service === 'APIServer' ? 'LoadBalancer' : 'Route' } as const,
  }));
  return { ...spec, services: [...(spec.services ?? []), ...added] };
}

function accessOf({ platform }: HostedClusterSpec, traits: PlatformTraits, usesSwift: boolean): EndpointAccess {
  if (!traits.access) return 'Public';
  const declared = valueAt(platform, traits.access.path) as EndpointAccess | undefined;
  // Upstream's managed Azure has no private path unless it has Swift.
  return declared ?? (isManagedAzure(platform) && !usesSwift ? 'Public' : traits.access.default);
}

function privacyFeatureOf(
  { metadata, spec: { platform } }: HostedClusterObject,
  access: EndpointAccess,
  asksForSwift: boolean,
): UpstreamFeature | undefined {
  if (access === 'Public') return undefined;
  if (!asksForSwift) return traitsOf(platform).upstream?.privateLinkFeature;
  // The annotation adds a private path, but never takes the public one away.
  return metadata.annotations?.[SWIFT_ANNOTATION] && access !== 'Private' ? 'swiftByAnnotation' : 'swift';
}

/** The mode as it is declared, whatever the release makes of it. Defaults follow this, so an upgrade moves none. */
export function declaredModeOf({ metadata, spec }: HostedClusterObject, operator: OperatorType): Mode {
  const { name, namespace = DEFAULT_CLUSTER_NAMESPACE, annotations } = metadata;
  const traits = traitsOf(spec.platform);
  const usesSwift =
    (spec.platform.type === 'Azure' && spec.platform.azure?.private?.type === 'Swift') ||
    (isManagedAzure(spec.platform) && Boolean(annotations?.[SWIFT_ANNOTATION]));
  const publicRoutes = (operator === 'BuiltIn' ? builtInPublicRoutes : upstreamPublicRoutes)(spec, traits);
  const usesShard =
    operator === 'BuiltIn' && publicRoutes === 'managementIngress' && traits.routeVia === 'ManagementIngress';
  const behindPrivateLink = usesShard ? 'privateIngress' : 'privateRouter';
  const access = accessOf(spec, traits, usesSwift);
  return {
    name,
    namespace,
    controlPlaneNamespace: controlPlaneNamespace(namespace, name),
    operator,
    spec,
    publishing: spec.publishing ?? {},
    traits,
    declaredAccess: access,
    access,
    managementIsAzure: annotations?.[MANAGEMENT_PLATFORM_ANNOTATION] === 'Azure',
    usesSwift,
    publicRoutes,
    privateRoutes: usesSwift ? 'swift' : behindPrivateLink,
  };
}

/** The mode that the cluster's operator really builds. For upstream's, that depends on the cluster's release. */
export function modeOf(cluster: HostedClusterObject, operator: OperatorType): Mode {
  const declared = declaredModeOf(cluster, operator);
  if (operator === 'BuiltIn') return declared;
  const { traits, access, usesSwift } = declared;
  const release = controlPlaneVersionOf(cluster);
  const spec = traits.upstream?.defaultsServices ? withWebhookServices(cluster.spec) : cluster.spec;
  const privacyFeature = privacyFeatureOf(cluster, access, usesSwift);
  const isIgnored = privacyFeature && !releaseHas(release, privacyFeature);
  return {
    ...declared,
    spec,
    release,
    privacyFeature,
    publicRoutes: upstreamPublicRoutes(spec, traits, release),
    ...(isIgnored && { access: 'Public', usesSwift: false }),
  };
}
