import type { Container, Manifest, PodSpec } from '../../../../runtime';

export const SYSTEM_NAMESPACE = 'kube-system';
const RBAC = 'rbac.authorization.k8s.io';

export const inSystem = (name: string): { name: string; namespace: string } => ({ name, namespace: SYSTEM_NAMESPACE });

export const LINUX = { 'kubernetes.io/os': 'linux' };

export const UNPRIVILEGED: Container['securityContext'] = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  runAsNonRoot: true,
  runAsUser: 65532,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

export const fromField = (name: string, fieldPath: string): NonNullable<Container['env']>[number] => ({
  name,
  valueFrom: { fieldRef: { fieldPath } },
});

export function clusterRole(name: string, rules: object[]): Manifest {
  return { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name }, rules };
}

export function clusterRoleBinding(name: string, role: string, subject: { kind: string; name: string }): Manifest {
  const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name: role };
  return { apiVersion: `${RBAC}/v1`, kind: 'ClusterRoleBinding', metadata: { name }, roleRef, subjects: [subject] };
}

/** Runs on the host network of every node, whatever its taints, and so before any network plugin. */
export function onEveryNode(name: string, pod: PodSpec): Manifest {
  const labels = { 'k8s-app': name };
  const spec: PodSpec = {
    hostNetwork: true,
    dnsPolicy: 'Default',
    priorityClassName: 'system-node-critical',
    nodeSelector: LINUX,
    tolerations: [{ operator: 'Exists' }],
    ...pod,
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { ...inSystem(name), labels },
    spec: {
      selector: { matchLabels: labels },
      // So that a rollout stops at a pod which starts and then crashes.
      minReadySeconds: 10,
      updateStrategy: { rollingUpdate: { maxUnavailable: '10%' } },
      template: { metadata: { labels }, spec },
    },
  };
}
