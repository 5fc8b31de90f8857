import { k8s } from 'cdk8s-plus-28';
import { createHash } from 'node:crypto';
import type { Toleration } from '../api/types.generated';

/** Where and as whom pods run. */
export interface PodOptions {
  /**
   * The labels of the nodes that they may run on.
   * @default - any node
   */
  readonly nodeSelector?: Readonly<Record<string, string>>;
  /**
   * The taints that they tolerate.
   * @default - none
   */
  readonly tolerations?: readonly Toleration[];
  /**
   * The name of a Secret for pulling images.
   * @default - none
   */
  readonly imagePullSecret?: string;
  /**
   * The pods run on OpenShift, which assigns user IDs itself and refuses pods that ask for one.
   * @default false
   */
  readonly openShift?: boolean;
}

/** With `restrictedPod`, this meets the restricted Pod Security level. */
export const RESTRICTED_CONTAINER: k8s.SecurityContext = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
};

export function restrictedPod(options: PodOptions, userId: number): Omit<k8s.PodSpec, 'containers'> {
  return {
    securityContext: {
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
      ...(!options.openShift && { runAsUser: userId, runAsGroup: userId }),
    },
    enableServiceLinks: false,
    nodeSelector: options.nodeSelector,
    tolerations: options.tolerations && [...options.tolerations],
    imagePullSecrets: options.imagePullSecret ? [{ name: options.imagePullSecret }] : undefined,
  };
}

/** Even spread, rather than anti-affinity: it lets a rollout add a pod, and works with fewer zones than replicas. */
export function spread(
  matchLabels: Readonly<Record<string, string>>,
  zones: 'Required' | 'Preferred',
): k8s.TopologySpreadConstraint[] {
  const over = (topologyKey: string, isRequired: boolean): k8s.TopologySpreadConstraint => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: isRequired ? 'DoNotSchedule' : 'ScheduleAnyway',
    labelSelector: { matchLabels },
    matchLabelKeys: ['pod-template-hash'],
    nodeTaintsPolicy: 'Honor',
  });
  return [over('kubernetes.io/hostname', true), over('topology.kubernetes.io/zone', zones === 'Required')];
}

export function requests(cpu: string, memory: string): k8s.ResourceRequirements {
  return { requests: { cpu: k8s.Quantity.fromString(cpu), memory: k8s.Quantity.fromString(memory) } };
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
