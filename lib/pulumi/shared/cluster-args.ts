import type * as pulumi from '@pulumi/pulumi';
import type { z } from 'zod';
import type { LocalReference } from '../../api/types.generated';
import type { ClusterOptions, NodePoolOptions } from '../../constructs/cluster-props';
import type { HostedClusterStack } from '../../constructs/hosted-cluster-stack';
import type { EntryPointId, PublishingPlan } from '../../publishing/plan-types';
import type { ArgumentProblems } from './arguments';
import type { CloudModule } from './components';
import type { IssuerAttributes } from './guest';
import type { ManagementReference } from './management-base';
import type { Tagged } from './tags';

/** `T`, in which any free-form string may be an Output. */
export type WithInputs<T> = string extends T
  ? pulumi.Input<string> | Extract<T, undefined>
  : T extends object
    ? { readonly [Key in keyof T]: WithInputs<T[Key]> }
    : T;

export interface GitOpsOptions {
  /**
   * For the second pass: the address or hostname that each LoadBalancer Service was given, by the Service's name.
   * @default Pulumi leaves out what needs them, and names them in `pendingServices`
   */
  readonly serviceAddresses?: Readonly<Record<string, pulumi.Input<string>>>;
}

/** The arguments of `HostedClusterStack` on every cloud: the cdk8s construct's props, and these. */
export interface ClusterArgsOf<PublicZone, Publishing, Machines>
  extends Omit<ClusterOptions, 'management' | 'pullSecret'>, Tagged {
  readonly management: ManagementReference<PublicZone>;
  /** @default the cloud's default strategies, with no hostnames */
  readonly publishing?: Publishing;
  /** @default none */
  readonly nodePools?: Readonly<Record<string, NodePoolOptions & WithInputs<Machines>>>;
  /**
   * Where Pulumi writes the records of the cluster's hostnames.
   * @default the management cluster's
   */
  readonly publicZone?: PublicZone;
  /** @default tokens are valid inside the cluster only, so no controller can call the cloud */
  readonly issuer?: IssuerAttributes;
  /**
   * The content of a Docker configuration file, which is kept secret; or the name of a Secret that exists.
   * @default none; with the upstream operator, the Secret `pull-secret`
   */
  readonly pullSecret?: pulumi.Input<string> | LocalReference;
  /**
   * Whether to wait until the cluster is Available. Without that there is no `kubeconfig`.
   * @default true
   */
  readonly waitForAvailable?: boolean;
  /**
   * Pulumi creates only the cloud side, and gives the Kubernetes objects as `manifests`.
   * @default the management cluster's setting
   */
  readonly gitOps?: boolean | GitOpsOptions;
  /**
   * Adjusts the cdk8s chart before it is applied.
   * @default it is applied as it is
   */
  readonly customize?: (chart: HostedClusterStack) => void;
}

export type AnyClusterArgs = ClusterArgsOf<{ readonly domain: string }, object, object> & {
  readonly identities?: object;
  readonly zones?: { readonly baseDomain: string };
};

/** One cloud's share in declaring a cluster. Its functions run before anything is registered. */
export interface CloudCluster {
  readonly module: CloudModule;
  /** The schemas of the cloud's own arguments, `publicZone` and `tags` among them. */
  readonly shape: z.ZodRawShape;
  /** The cdk8s construct's `platform`, and defaults for any other prop, such as `dns`. It may hold Outputs. */
  props(): { readonly platform: object; readonly [prop: string]: unknown };
  /** Defaults for the machine fields of every pool. They may hold Outputs. */
  machines?(): object;
  /** The argument behind a prop that `props` fills, for errors: `{ 'platform.rolesRef': 'identities' }`. */
  readonly argumentsByProp?: Readonly<Record<string, string>>;
  /** The entry points whose address Pulumi writes to `publishing.addresses`. Each needs a call of `pinAddress`. */
  pinned?(plan: PublishingPlan): readonly EntryPointId[];
  check?(plan: PublishingPlan, problems: ArgumentProblems): void;
}
