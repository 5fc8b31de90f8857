import { Testing } from 'cdk8s';
import { ManagementCluster } from 'hypershift-constructs';
import { clusterWithApps } from '../../examples/cdk8s/apps-ingress';
import { readManifests } from '../../src/control-plane-operator/features/workers/guest/user-manifests';

const INTERNAL = 'service.beta.kubernetes.io/aws-load-balancer-internal';

test.each([
  ['Private', 'Public'],
  ['Private', 'Private'],
  ['Public', 'Public'],
  ['Public', 'Private'],
] as const)('a %s control plane can have %s apps', (controlPlane, apps) => {
  const cluster = clusterWithApps(Testing.app(), 'shop', ManagementCluster.fromAttributes(), { controlPlane, apps });
  expect(cluster.warnings).toEqual([]);
  expect(cluster.plan.services.APIServer?.externalUser?.visibility).toBe(controlPlane);

  const [{ name }] = cluster.declaration.spec.guestManifests!;
  const { data } = cluster.toJson().find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === name);
  const { annotations } = readManifests([{ name, data }]).find(({ kind }) => kind === 'Service')!.metadata;
  expect(annotations?.[INTERNAL]).toBe(apps === 'Private' ? 'true' : undefined);
  expect(annotations?.['external-dns.alpha.kubernetes.io/hostname']).toBe('*.apps.shop.example.com');
});
