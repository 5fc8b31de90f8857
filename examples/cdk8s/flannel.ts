// A cluster whose machines you boot yourself, with Flannel as its network plugin:
//
//   curl -LO https://github.com/flannel-io/flannel/releases/download/v0.28.9/kube-flannel.yml
//   npx tsx examples/cdk8s/flannel.ts kube-flannel.yml | kubectl apply -f -
import { ApiObject, App } from 'cdk8s';
import { HostedClusterStack, ManagementCluster } from 'hypershift-constructs';
import { readFileSync } from 'node:fs';

const [manifestFile] = process.argv.slice(2);
if (!manifestFile) {
  console.error('usage: flannel.ts kube-flannel.yml');
  process.exit(2);
}

const app = new App();

const cluster = new HostedClusterStack(app, 'edge', {
  management: ManagementCluster.fromAttributes(),
  platform: { type: 'None' },
  publishing: { nodePortAddress: '192.0.2.10' },
  // Flannel's manifest names this range, so it can be used unchanged.
  networking: { clusterNetwork: [{ cidr: '10.244.0.0/16' }] },
  guestManifests: [{ name: 'edge-flannel' }],
  nodePools: { workers: { replicas: 3, nodeLabels: { 'node-role.kubernetes.io/worker': '' } } },
});

new ApiObject(cluster, 'flannel', {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'edge-flannel', namespace: cluster.plan.namespace },
  data: { 'kube-flannel.yml': readFileSync(manifestFile, 'utf8') },
});

console.log(app.synthYaml());
