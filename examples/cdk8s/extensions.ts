import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { ClusterCatalog, ClusterExtension, HostedClusterStack, ManagementCluster } from 'hypershift-constructs';

/** A cluster with OLM v1. The ConfigMap `olm-crds` beside it holds the output of `hsc crds olm`. */
export function clusterWithExtensions(scope: Construct): void {
  new HostedClusterStack(scope, 'apps', {
    management: ManagementCluster.fromAttributes(),
    platform: { type: 'None' },
    publishing: { nodePortAddress: '192.0.2.10' },
    olm: {
      catalogs: [{ name: 'approved', image: 'registry.example.com/platform/catalog:v7', priority: 100 }],
      extensions: [
        {
          name: 'argocd',
          packageName: 'argocd-operator',
          catalog: 'approved',
          version: '0.13.x',
          nodeSelector: { 'example.com/role': 'infra' },
        },
      ],
      controlPlaneExtensions: [
        {
          name: 'inventory',
          image: 'registry.example.com/platform/inventory:1.4.0',
          permissions: [{ apiGroups: [''], resources: ['nodes'], verbs: ['list', 'watch'] }],
        },
      ],
    },
  });

  // What the cluster's own administrators add. They apply this chart with the guest's kubeconfig.
  const guest = new Chart(scope, 'apps-guest');
  const catalog = new ClusterCatalog(guest, 'team', { image: 'registry.example.com/team/catalog:v2' });
  new ClusterExtension(guest, 'queues', { catalog, channels: ['stable'], maxKubernetesVersion: '1.35' });
}
