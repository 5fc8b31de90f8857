import { CLUSTER_NAMESPACE_LABEL, CLUSTER_NAME_LABEL } from '../../lib/api/group';
import { controlPlaneNamespace } from '../../lib/api/hostnames';
import { keyOf, type HostedCluster, type KubeObject } from '../runtime';

export function namespaceNameOf({ metadata }: HostedCluster): string {
  return controlPlaneNamespace(metadata.namespace ?? '', metadata.name);
}

export function clusterLabels({ metadata }: HostedCluster): Record<string, string> {
  return { [CLUSTER_NAME_LABEL]: metadata.name, [CLUSTER_NAMESPACE_LABEL]: metadata.namespace ?? '' };
}

/** The key of the HostedCluster that an object is labelled for. */
export function labelledCluster({ metadata: { labels } }: KubeObject): string | undefined {
  const [name, namespace] = [labels?.[CLUSTER_NAME_LABEL], labels?.[CLUSTER_NAMESPACE_LABEL]];
  return name && namespace ? keyOf({ name, namespace }) : undefined;
}

export function belongsTo(object: KubeObject | undefined, cluster: HostedCluster): object is KubeObject {
  return object !== undefined && labelledCluster(object) === keyOf(cluster.metadata);
}

/** OpenShift gives each namespace its own range of users, and admits no pod outside it. */
export function prescribedUserId(namespace: KubeObject | undefined): number | undefined {
  const first = /^\d+/.exec(namespace?.metadata.annotations?.['openshift.io/sa.scc.uid-range'] ?? '');
  return first ? Number(first[0]) : undefined;
}
