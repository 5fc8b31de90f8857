import type { ApiObject } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { CLUSTER_NAME_LABEL, CLUSTER_NAMESPACE_LABEL } from '../api/group';
import type { PublishingPlan } from '../publishing/plan-types';

// `enforce` acts on pods only; `warn` also tells whoever applies a Deployment.
const RESTRICTED = {
  'pod-security.kubernetes.io/enforce': 'restricted',
  'pod-security.kubernetes.io/warn': 'restricted',
};

/** A namespace that admits only pods of the restricted Pod Security level. */
export function addRestrictedNamespace(
  scope: Construct,
  name: string,
  labels: Readonly<Record<string, string>> = {},
): ApiObject {
  return new k8s.KubeNamespace(scope, 'Namespace', { metadata: { name, labels: { ...RESTRICTED, ...labels } } });
}

/** The labels by which the operator knows that a namespace is this cluster's. */
export function controlPlaneNamespaceLabels({
  name,
  namespace,
}: Pick<PublishingPlan, 'name' | 'namespace'>): Record<string, string> {
  return { ...RESTRICTED, [CLUSTER_NAME_LABEL]: name, [CLUSTER_NAMESPACE_LABEL]: namespace };
}
