import type { OperatorType } from '../../api/group';
import type { FieldProblem, FieldPath } from '../../util/problems';
import type { ServiceName } from '../../api/services';
import { SERVICE_NAMES } from '../../api/names';
import type { HostedClusterSpec, NodePoolSpec, ServicePublishingStrategy } from '../../api/types.generated';
import type { ManagementFacts } from '../declaration';
import type { Mode } from '../../publishing/mode';
import type { PublishingPlan } from '../../publishing/plan-types';

export interface RuleInfo {
  readonly code: string;
  /** One sentence for the list of codes. */
  readonly summary: string;
  /** `error` unless set. A `strict` rule is an error that upstream does not raise, and can be acknowledged. */
  readonly level?: 'error' | 'strict' | 'warning';
}

export interface Rule<Subject> extends RuleInfo {
  check(subject: Subject): Iterable<FieldProblem>;
}

export interface ClusterUnderCheck extends Mode {
  /** The spec before any default, ours or the operator's. */
  readonly written: HostedClusterSpec;
  readonly isFromProps: boolean;
  readonly plan: PublishingPlan;
  readonly management: ManagementFacts;
  readonly annotations?: Readonly<Record<string, string>>;
  /** A whole upstream object, which gets no defaults. */
  readonly adopted: boolean;
  /** It is adopted, or comes from an API server. A rule that is newer than such a cluster must not stop it. */
  readonly mayBeRunning: boolean;
}

export interface ClusterRule extends Rule<ClusterUnderCheck> {
  /** The fields of `spec` that it depends on. It does not run while one of them is malformed. */
  readonly reads: readonly (keyof HostedClusterSpec)[];
}

export interface PoolUnderCheck {
  readonly operator: OperatorType;
  readonly name: string;
  readonly spec: NodePoolSpec;
  readonly annotations?: Readonly<Record<string, string>>;
  /** Absent when the pool's cluster is not in the input. */
  readonly cluster?: HostedClusterSpec;
  readonly clusterAnnotations?: Readonly<Record<string, string>>;
  readonly operatorEnv?: ManagementFacts['operatorEnv'];
}

export interface PoolRule extends Rule<PoolUnderCheck> {
  readonly reads: readonly (keyof NodePoolSpec)[];
}

/** The fields that decide the plan. */
export const PLAN_INPUTS = ['platform', 'services', 'publishing'] as const;

export const ALLOW_LIST = ['spec', 'networking', 'apiServer', 'allowedCIDRBlocks'];

/** By the role of an endpoint, the field that declares it. */
export const EXTRA_NAME_PATHS = {
  Custom: ['spec', 'kubeAPIServerDNSName'],
  Previous: ['spec', 'publishing', 'previous'],
} as const;

export interface ListedService {
  readonly service: ServiceName;
  readonly strategy: ServicePublishingStrategy;
  /** The path of the strategy. */
  readonly path: FieldPath;
}

/** The entries that count: the first for each of the four services. */
export function listedServices({ services = [] }: HostedClusterSpec): ListedService[] {
  return services.flatMap((entry, index) => {
    const service = SERVICE_NAMES.find((name) => name === entry.service);
    if (!service || services.findIndex((other) => other.service === service) < index) return [];
    return {
      service,
      strategy: entry.servicePublishingStrategy,
      path: ['spec', 'services', index, 'servicePublishingStrategy'],
    };
  });
}

export function hostnamePath({ strategy, path }: ListedService): FieldPath {
  return [...path, strategy.type === 'LoadBalancer' ? 'loadBalancer' : 'route', 'hostname'];
}
