import { normalizeHost } from '../util/addresses';
import type { OperatorType } from '../api/group';
import { merged } from '../util/json';
import { DEFAULT_CLUSTER_NETWORK, DEFAULT_SERVICE_NETWORK } from '../api/defaults';
import type { ServiceName } from '../api/services';
import { SERVICE_NAMES, PLATFORM_KEYS } from '../api/names';
import type {
  HostedClusterObject,
  HostedClusterSpec,
  NodePoolObject,
  NodePoolPlatform,
  Platform,
  ServiceEntry,
  ServicePublishingStrategy,
} from '../api/types.generated';
import { derivedHostname, parentDomain } from '../api/hostnames';
import { isRoutedPublicly, type Mode, declaredModeOf, strategyOf } from '../publishing/mode';
import { isManagedAzure, traitsOf } from '../publishing/platforms';
import { withCommandLineDefaults } from './upstream-defaults';

const SHARED_DEFAULTS = {
  controllerAvailabilityPolicy: 'HighlyAvailable',
  networking: {
    clusterNetwork: [{ cidr: DEFAULT_CLUSTER_NETWORK }],
    serviceNetwork: [{ cidr: DEFAULT_SERVICE_NETWORK }],
  },
} as const;

const SPEC_DEFAULTS: Readonly<Record<OperatorType, Partial<HostedClusterSpec>>> = {
  // No release: written out, a newer library's default would upgrade the cluster. The operator picks one, and keeps it.
  BuiltIn: SHARED_DEFAULTS,
  Upstream: SHARED_DEFAULTS,
};

function withAzurePrivatePath(platform: Platform, clusterName: string): Platform {
  const { topology, private: path } = platform.azure ?? {};
  if (platform.type !== 'Azure' || topology === 'Public') return platform;
  const type = path?.type ?? (isManagedAzure(platform) ? 'Swift' : 'PrivateLink');
  const swift =
    type === 'Swift' ? (path?.swift ?? { podNetworkInstance: clusterName.replaceAll('.', '-') }) : undefined;
  return merged(platform, { azure: { private: { type, ...(swift && { swift }) } } });
}

/** Access is always written out, so that a reviewer never has to know a default to tell who can connect. */
function completePlatform(platform: Platform, clusterName: string): Platform {
  const { access } = traitsOf(platform);
  const defaults = access?.path.reduceRight<unknown>((value, key) => ({ [key]: value }), access.default) ?? {};
  return withAzurePrivatePath(merged(defaults as Platform, platform), clusterName);
}

function defaultApiStrategy({ publishing, traits, access, operator }: Mode): ServicePublishingStrategy {
  if (publishing.nodePortAddress) return { type: 'NodePort', nodePort: { address: publishing.nodePortAddress } };
  const routed = publishing.externalDnsDomain || (access === 'Private' && operator === 'BuiltIn');
  const ofUpstream = operator === 'Upstream' && access === 'Public' ? traits.upstream?.publicStrategy : undefined;
  return { type: routed ? 'Route' : (ofUpstream ?? traits.defaultStrategy) };
}

function withMissingServices(mode: Mode): ServiceEntry[] {
  const api = strategyOf(mode.spec, 'APIServer') ?? defaultApiStrategy(mode);
  const address = api.nodePort?.address ?? mode.publishing.nodePortAddress;
  const others: ServicePublishingStrategy =
    address || api.type === 'NodePort'
      ? { type: 'NodePort', ...(address && { nodePort: { address } }) }
      : { type: 'Route' };
  const missing = SERVICE_NAMES.filter((service) => !strategyOf(mode.spec, service));
  const added = missing.map((service) => ({
    service,
    servicePublishingStrategy: service === 'APIServer' ? api : others,
  }));
  return [...(mode.spec.services ?? []), ...added];
}

function defaultHostname(mode: Mode, service: ServiceName): string | undefined {
  const isForUsers = service === 'APIServer' || service === 'OAuthServer';
  if (!isForUsers && !isRoutedPublicly(mode, service)) return undefined;
  const apiHostname = strategyOf(mode.spec, 'APIServer')?.route?.hostname;
  const besideApi = mode.traits.derivesFromApiHostname && mode.publicRoutes !== 'managementIngress';
  const domain =
    mode.publishing.externalDnsDomain ?? (besideApi && apiHostname ? parentDomain(apiHostname) : undefined);
  return domain && derivedHostname(service, mode.name, domain);
}

function withHostname(
  mode: Mode,
  { service, servicePublishingStrategy: strategy }: ServiceEntry,
): ServicePublishingStrategy {
  const { type, route, loadBalancer, nodePort } = strategy;
  const published = SERVICE_NAMES.find((name) => name === service);
  const routeHost = route?.hostname ?? (type === 'Route' && published ? defaultHostname(mode, published) : undefined);
  return merged(strategy, {
    route: routeHost ? { hostname: routeHost.toLowerCase() } : undefined,
    loadBalancer: loadBalancer?.hostname ? { hostname: loadBalancer.hostname.toLowerCase() } : undefined,
    nodePort: nodePort && { address: normalizeHost(nodePort.address) },
  });
}

/**
 * The cluster with its defaults written out and its names in one spelling. Completing it again changes nothing.
 * A list of services that leaves one out is a mistake in a file, but the usual thing in props: see `fillsServices`.
 */
export function completeCluster(
  cluster: HostedClusterObject,
  operator: OperatorType,
  fillsServices: boolean,
): HostedClusterObject {
  const platform = completePlatform(cluster.spec.platform, cluster.metadata.name);
  let spec: HostedClusterSpec = { ...merged(SPEC_DEFAULTS[operator], cluster.spec), platform };
  if (operator === 'Upstream') spec = withCommandLineDefaults(spec);
  const mode = (): Mode => declaredModeOf({ ...cluster, spec }, operator);
  if (fillsServices || !spec.services) spec = { ...spec, services: withMissingServices(mode()) };
  const named = mode();
  const services = spec.services?.map((entry) => ({ ...entry, servicePublishingStrategy: withHostname(named, entry) }));
  return { ...cluster, spec: { ...spec, services } };
}

/** Upstream's CRD requires these in every pool. They default to the cluster's values. */
function upstreamMachineDefaults({ type, aws, azure, gcp }: Platform, arch?: string): Partial<NodePoolPlatform> {
  const defaults: Partial<NodePoolPlatform> = {
    aws: { subnet: aws?.cloudProviderConfig?.subnet },
    azure: { subnetID: azure?.subnetID, image: { type: 'AzureMarketplace' }, osDisk: {} },
    gcp: { subnet: gcp?.networkConfig?.privateServiceConnectSubnet.name },
    kubevirt: { rootVolume: { type: 'Persistent' } },
    agent: arch === 'arm64' ? {} : undefined,
  };
  return Object.fromEntries(Object.entries(defaults).filter(([key]) => key === PLATFORM_KEYS[type]));
}

export function completePool(
  pool: NodePoolObject,
  { release, platform }: HostedClusterSpec,
  operator: OperatorType,
): NodePoolObject {
  const defaults =
    operator === 'BuiltIn'
      ? { ...(release?.version && { release: { version: release.version } }) }
      : {
          release: { image: release?.image },
          management: { upgradeType: 'Replace' },
          platform: upstreamMachineDefaults(platform, pool.spec.arch),
        };
  return { ...pool, spec: merged(defaults as object, pool.spec) as NodePoolObject['spec'] };
}
