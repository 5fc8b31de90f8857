import { generateKeyPairSync } from 'node:crypto';
import { Provider } from '@pulumi/aws/provider';
import { ClusterZones, GuestNetwork, OidcIssuer, WorkerProfile, WorkloadIdentities } from 'hypershift-constructs/aws';

export { awsCloud } from './pulumi-aws-cloud';

export const REGION = 'us-east-1';
export const ZONE_IDS = ['use1-az1', 'use1-az2'];
export const SIGNING_KEY = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
  type: 'pkcs1',
  format: 'pem',
}) as string;

export const awsProvider = (name: string) => new Provider(name, { region: REGION });

/** Everything on the guest's side, in the account of the provider `guest`. */
export function awsGuest({
  name = 'example',
  operator = undefined as any,
  karpenter = false,
  tags = undefined as any,
} = {}) {
  const provider = awsProvider('guest');
  const network = new GuestNetwork(name, { region: REGION, zoneIds: ZONE_IDS, tags }, { provider });
  const zones = new ClusterZones(name, {
    network,
    baseDomain: 'example.com',
    publicZone: { domain: 'example.com', id: 'ZPUBLIC' },
    tags,
  });
  const issuer = new OidcIssuer(name, { signingKey: SIGNING_KEY, tags }, { provider });
  const workers = new WorkerProfile(name, { network, operator, tags });
  const identities = new WorkloadIdentities(name, { issuer, workers, zones, operator, karpenter, tags });
  return { network, zones, issuer, workers, identities };
}
