// node one-app.mjs COUNT OUTDIR: the built library, in one cdk8s App.
import { App } from 'cdk8s';
import library from '../../../dist/lib/index.js';

const { HostedClusterStack, ManagementCluster } = library;
const app = new App({ outdir: process.argv[3] });
const management = ManagementCluster.fromAttributes();
for (let index = 0; index < Number(process.argv[2]); index++) {
  new HostedClusterStack(app, `c${index}`, {
    management,
    platform: { type: 'AWS', endpointAccess: 'PublicAndPrivate' },
    publishing: { externalDnsDomain: 'hcp.example.com' },
    nodePools: { workers: { replicas: 3 } },
  });
}
app.synth();
