import { Chart, Testing } from 'cdk8s';
import { registeredCluster } from '../../examples/cdk8s/open-cluster-management';
import { deploy } from '../../examples/pulumi/open-cluster-management';
import { MOCK_KUBECONFIG, runExample } from '../support/pulumi';

test('with cdk8s, the hub gets a ManagedCluster in hosted mode, and no credential is written', () => {
  const app = Testing.app();
  registeredCluster(app);
  expect((app.node.findChild('store-hub') as Chart).toJson()).toMatchObject([
    { kind: 'Namespace', metadata: { name: 'store' } },
    {
      kind: 'ManagedCluster',
      metadata: {
        name: 'store',
        annotations: {
          'import.open-cluster-management.io/klusterlet-deploy-mode': 'Hosted',
          'import.open-cluster-management.io/hosting-cluster-name': 'local-cluster',
        },
      },
      spec: { hubAcceptsClient: true },
    },
  ]);
});

test("with Pulumi, the hub also gets the cluster's kubeconfig as a secret, once the cluster is there", async () => {
  const run = await runExample(deploy, { name: 'store', domain: 'hcp.example.com' });
  const secret = run.one('Secret', ({ read }) => !read);
  expect(secret.inputs).toMatchObject({
    metadata: { name: 'auto-import-secret', namespace: run.one('ManagedCluster').inputs.metadata.name },
    stringData: { kubeconfig: MOCK_KUBECONFIG },
  });
  expect(secret.secretPaths).toContain('stringData');
  // A child is created after whatever its component depends on, and deleted before it.
  const registration = run.one('AppliedChart', ({ urn }) => urn === run.one('ManagedCluster').parent);
  expect(run.dependsOn(registration, run.one('HostedCluster'))).toBe(true);
});
