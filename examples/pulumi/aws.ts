import * as pulumi from '@pulumi/pulumi';
import {
  GuestNetwork,
  HostedClusterStack,
  ManagementCluster,
  type ManagementNetwork,
  OidcIssuer,
  type PublicZone,
  WorkerProfile,
  WorkloadIdentities,
} from 'hypershift-constructs/aws';
import { signingKey } from './signing-key';

/** The operator on an EKS cluster, and one hosted cluster with its own VPC and roles. */
export function deploy(config: pulumi.Config): Record<string, unknown> {
  const name = config.get('name') ?? pulumi.getStack();
  const region = config.require('region');
  const managementNetwork = config.requireObject<ManagementNetwork>('managementNetwork');
  const publicZone = config.getObject<PublicZone>('publicZone');

  const management = new ManagementCluster('management', {
    operator: { type: 'BuiltIn', image: config.require('operatorImage') },
    region,
    network: managementNetwork,
    publicZone,
    gitOps: config.getBoolean('gitOps'),
  });

  const network = new GuestNetwork(name, {
    region,
    zoneIds: managementNetwork.privateSubnets.map(({ zoneId }) => zoneId),
  });
  const issuer = new OidcIssuer(name, { region, signingKey: signingKey(name) });
  const workers = new WorkerProfile(name, { network });
  const identities = new WorkloadIdentities(name, { issuer, workers });

  const ami = config.get('ami');
  const cluster = new HostedClusterStack(name, {
    management,
    network,
    issuer,
    workers,
    identities,
    endpointAccess: config.get<'Public' | 'PublicAndPrivate' | 'Private'>('endpointAccess') ?? 'Private',
    publishing: { externalDnsDomain: publicZone?.domain },
    release: config.get('release'),
    pullSecret: config.getSecret('pullSecret'),
    waitForAvailable: config.getBoolean('waitForAvailable'),
    nodePools: ami ? { workers: { replicas: 3, instanceType: 'm6i.large', ami } } : {},
  });

  const { endpoints, kubeconfig, manifests } = cluster;
  return manifests ? { endpoints, manifests, managementManifests: management.manifests } : { endpoints, kubeconfig };
}
