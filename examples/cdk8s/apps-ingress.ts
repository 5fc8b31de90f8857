import { ApiObject, Yaml } from 'cdk8s';
import type { Construct } from 'constructs';
import { type api, HostedClusterStack, type IManagementCluster, ManagementCluster } from 'hypershift-constructs';

const LOAD_BALANCER = 'service.beta.kubernetes.io/aws-load-balancer';

/** Who reaches each side. Neither choice limits the other. */
interface Access {
  readonly controlPlane: api.EndpointAccess;
  readonly apps: 'Public' | 'Private';
}

/** For the guest: a load balancer in its own VPC, in front of its ingress controller, here Traefik. */
function appsManifests(domain: string, access: Access['apps']): string {
  const annotations = {
    [`${LOAD_BALANCER}-type`]: 'nlb',
    ...(access === 'Private' && { [`${LOAD_BALANCER}-internal`]: 'true' }),
    'external-dns.alpha.kubernetes.io/hostname': `*.${domain}`,
  };
  return Yaml.stringify(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'ingress' } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      // A load balancer cannot turn from public to internal, so a change of access makes a new Service.
      metadata: { name: `apps-${access.toLowerCase()}`, namespace: 'ingress', annotations },
      spec: {
        type: 'LoadBalancer',
        selector: { 'app.kubernetes.io/name': 'traefik' },
        ports: [{ name: 'https', port: 443, targetPort: 'websecure' }],
      },
    },
  );
}

export function clusterWithApps(
  scope: Construct,
  name: string,
  management: IManagementCluster,
  { controlPlane, apps }: Access,
): HostedClusterStack {
  const cluster = new HostedClusterStack(scope, name, {
    management,
    platform: {
      type: 'AWS',
      region: 'us-east-1',
      endpointAccess: controlPlane,
      // These turn on the cloud controller manager, which makes the guest's load balancers.
      cloudProviderConfig: { vpc: 'vpc-0123456789abcdef0', subnet: { id: 'subnet-0123456789abcdef0' } },
      rolesRef: { kubeCloudControllerARN: `arn:aws:iam::111122223333:role/${name}-cloud` },
    },
    issuerURL: `https://issuer.example.com/${name}`,
    serviceAccountSigningKey: { name: `${name}-signing-key` },
    publishing: { externalDnsDomain: 'hcp.example.com' },
    guestManifests: [{ name: `${name}-apps` }],
  });
  new ApiObject(cluster, 'apps', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${name}-apps`, namespace: cluster.plan.namespace },
    data: { 'apps.yaml': appsManifests(`apps.${name}.example.com`, apps) },
  });
  return cluster;
}

/** A shop that the internet may visit but not administer, and an intranet with the opposite. */
export function clustersWithApps(scope: Construct): void {
  const management = ManagementCluster.fromAttributes();
  clusterWithApps(scope, 'shop', management, { controlPlane: 'Private', apps: 'Public' });
  clusterWithApps(scope, 'intranet', management, { controlPlane: 'Public', apps: 'Private' });
}
