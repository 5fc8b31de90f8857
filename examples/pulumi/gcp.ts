import * as pulumi from '@pulumi/pulumi';
import {
  GuestNetwork,
  HostedClusterStack,
  ManagementCluster,
  type ManagementNetwork,
  OidcIssuer,
  type PublicZone,
  WorkloadIdentities,
} from 'hypershift-constructs/gcp';
import { signingKey } from './signing-key';

/** The operator on a GKE cluster, and one hosted cluster with its own network and service accounts. */
export function deploy(config: pulumi.Config): Record<string, unknown> {
  const name = config.get('name') ?? pulumi.getStack();
  const place = { project: config.require('project'), region: config.require('region') };
  const publicZone = config.getObject<PublicZone>('publicZone');

  const management = new ManagementCluster('management', {
    ...place,
    operator: { type: 'BuiltIn', image: config.require('operatorImage') },
    network: config.requireObject<ManagementNetwork>('managementNetwork'),
    publicZone,
  });

  const network = new GuestNetwork(name, place);
  const issuer = new OidcIssuer(name, { ...place, signingKey: signingKey(name) });
  const image = config.get('image');
  const workers = { replicas: 3, machineType: 'n2-standard-4', zone: `${place.region}-b`, image };
  const { endpoints, kubeconfig } = new HostedClusterStack(name, {
    management,
    network,
    issuer,
    identities: new WorkloadIdentities(name, { issuer, network }),
    nodePools: image ? { workers } : {},
    endpointAccess: config.get<'PublicAndPrivate' | 'Private'>('endpointAccess'),
    publishing: { externalDnsDomain: publicZone?.domain },
    release: config.get('release'),
    pullSecret: config.getSecret('pullSecret'),
    waitForAvailable: config.getBoolean('waitForAvailable'),
  });
  return { endpoints, kubeconfig };
}
