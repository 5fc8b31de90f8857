import type { ServiceName } from '../api/services';
import type * as api from '../api/types.generated';
import type { IManagementCluster } from './management-cluster';

export interface RouteStrategy {
  readonly type: 'Route';
  /** @default - derived from the external DNS domain, or from the management ingress's */
  readonly hostname?: string;
}

export interface LoadBalancerStrategy {
  readonly type: 'LoadBalancer';
  /** @default - the address that the load balancer is given */
  readonly hostname?: string;
}

export interface NodePortStrategy {
  readonly type: 'NodePort';
  /**
   * The name or address at which clients reach a node of the management cluster.
   * @default - nodePortAddress, or the API server's
   */
  readonly address?: string;
  /** @default - assigned by the management cluster */
  readonly port?: number;
}

export type Strategy = RouteStrategy | LoadBalancerStrategy | NodePortStrategy;

/** How a cluster is published. The parameters are the strategies that its platform has for each service. */
export type PublishingOptions<
  Api = RouteStrategy,
  OAuth = RouteStrategy,
  Konnectivity = RouteStrategy,
  Ignition = RouteStrategy,
> = Omit<api.Publishing, 'nodePortAddress'> & {
  /** @default - each service has the platform's default strategy */
  readonly services?: {
    readonly APIServer?: Api;
    readonly OAuthServer?: OAuth;
    readonly Konnectivity?: Konnectivity;
    readonly Ignition?: Ignition;
  };
  /**
   * Makes NodePort on this address the default for every service.
   * @default - none
   */
  readonly nodePortAddress?: NodePortStrategy extends Api ? string : never;
};

export interface MetadataOptions {
  /** @default - none */
  readonly labels?: Readonly<Record<string, string>>;
  /** @default - none */
  readonly annotations?: Readonly<Record<string, string>>;
  /** @default - none */
  readonly finalizers?: readonly string[];
}

/** What every pool has. The fields of its platform's machines stand beside these. */
export interface NodePoolOptions extends Omit<api.NodePoolSpec, 'clusterName' | 'platform' | 'release'> {
  /**
   * The name of the NodePool object.
   * @default - the cluster's name, a hyphen, and the pool's key or ID
   */
  readonly name?: string;
  /**
   * A version, or with the upstream operator also a release image.
   * @default - the control plane's release
   */
  readonly release?: string;
  /** @default - none */
  readonly metadata?: MetadataOptions;
  /**
   * Fields of upstream's NodePool that have no prop. They are merged into `spec`.
   * @default - none
   */
  readonly upstreamSpec?: Readonly<Record<string, unknown>>;
}

/** What every cluster has, whatever its platform. */
export interface ClusterOptions extends Omit<
  api.HostedClusterSpec,
  'platform' | 'services' | 'publishing' | 'release'
> {
  /** Where the control plane runs. It decides the operator. */
  readonly management: IManagementCluster;
  /** @default - the construct's ID */
  readonly name?: string;
  /**
   * The namespace of the HostedCluster. It must exist.
   * @default - the management cluster's namespace for clusters
   */
  readonly namespace?: string;
  /**
   * A Kubernetes version, or with the upstream operator an OpenShift version or release image.
   * @default - the newest pinned release
   */
  readonly release?: string | api.Release;
  /**
   * The codes of warnings, and of rules stricter than upstream's, that this cluster and its pools may break.
   * @default - none
   */
  readonly acknowledge?: readonly string[];
  /**
   * The cluster is already running, so its services keep the order in which they are written, and all must be. With the
   * upstream operator, neither it nor its pools get any default.
   * @default false
   */
  readonly adopt?: boolean;
  /** @default - none */
  readonly metadata?: MetadataOptions;
  /**
   * Fields of upstream's HostedCluster that have no prop. They are merged into `spec`.
   * @default - none
   */
  readonly upstreamSpec?: Readonly<Record<string, unknown>>;
}

/** The props of a cluster on one platform. */
export interface PlatformProps<Type extends api.PlatformType, Platform, Publishing, Machines> extends ClusterOptions {
  /** Where the workers run, and who can reach the control plane. */
  readonly platform: { readonly type: Type } & Platform;
  /** @default - the platform's defaults */
  readonly publishing?: Publishing;
  /** @default - none */
  readonly nodePools?: Readonly<Record<string, NodePoolOptions & Machines>>;
}

type RouteOrLoadBalancer = RouteStrategy | LoadBalancerStrategy;
type RouteOrNodePort = RouteStrategy | NodePortStrategy;
type OnPremisesPublishing = PublishingOptions<Strategy, RouteOrNodePort, RouteOrNodePort, RouteOrNodePort>;
type GenericPublishing = PublishingOptions<Strategy, RouteOrNodePort, Strategy, RouteOrNodePort>;

type AzureWith<Identities extends api.AzureAuthentication['azureAuthenticationConfigType']> =
  api.AzureAuthentication & {
    readonly azureAuthenticationConfigType: Identities;
  };

export interface ManagedAzurePlatform extends api.AzurePlatform {
  readonly azureAuthenticationConfig: AzureWith<'ManagedIdentities'>;
  readonly topology?: 'PublicAndPrivate';
}

export interface SelfManagedAzurePlatform extends api.AzurePlatform {
  readonly azureAuthenticationConfig?: AzureWith<'WorkloadIdentities'>;
}

export type AwsClusterProps = PlatformProps<
  'AWS',
  api.AwsPlatform,
  PublishingOptions<RouteOrLoadBalancer>,
  api.AwsMachines
>;
export type ManagedAzureClusterProps = PlatformProps<
  'Azure',
  ManagedAzurePlatform,
  PublishingOptions,
  api.AzureMachines
>;
/** Only the upstream operator can publish by LoadBalancer here. */
export type AzureClusterProps = PlatformProps<
  'Azure',
  SelfManagedAzurePlatform,
  PublishingOptions<RouteOrLoadBalancer, RouteOrLoadBalancer>,
  api.AzureMachines
>;
export type GcpClusterProps = PlatformProps<'GCP', api.GcpPlatform, PublishingOptions, api.GcpMachines>;
export type KubeVirtClusterProps = PlatformProps<
  'KubeVirt',
  api.KubeVirtPlatform & AlwaysPublic,
  OnPremisesPublishing,
  api.KubeVirtMachines
>;
export type AgentClusterProps = PlatformProps<
  'Agent',
  api.AgentPlatform & AlwaysPublic,
  OnPremisesPublishing,
  api.AgentMachines
>;
export type OpenStackClusterProps = PlatformProps<
  'OpenStack',
  api.OpenStackPlatform & AlwaysPublic,
  GenericPublishing,
  api.OpenStackMachines
>;
export type PowerVsClusterProps = PlatformProps<
  'PowerVS',
  api.PowerVsPlatform & AlwaysPublic,
  GenericPublishing,
  api.PowerVsMachines
>;
export type NoneClusterProps = PlatformProps<'None', AlwaysPublic, GenericPublishing, unknown>;

interface AlwaysPublic {
  readonly endpointAccess?: never;
  readonly topology?: never;
}

/** The platform's `type` decides which of these applies, so what a platform cannot do does not compile. */
export type HostedClusterStackProps =
  | AwsClusterProps
  | AzureClusterProps
  | ManagedAzureClusterProps
  | GcpClusterProps
  | KubeVirtClusterProps
  | AgentClusterProps
  | OpenStackClusterProps
  | PowerVsClusterProps
  | NoneClusterProps;

/** The machine fields of any one platform. */
export type Machines =
  | api.AwsMachines
  | api.AzureMachines
  | api.GcpMachines
  | api.KubeVirtMachines
  | api.AgentMachines
  | api.OpenStackMachines
  | api.PowerVsMachines;

export type Strategies = Readonly<Partial<Record<ServiceName, Strategy>>>;
