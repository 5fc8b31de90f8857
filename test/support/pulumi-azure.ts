import { Provider } from '@pulumi/azure-native/provider';
import { ClusterZones, GuestNetwork, OidcIssuer, WorkloadIdentities } from 'hypershift-constructs/azure';
import { networkId } from './pulumi-azure-cloud';
import { SIGNING_KEY } from './signing-key';

export { azureCloud } from './pulumi-azure-cloud';

export const LOCATION = 'eastus2';

export const azureProvider = (name: string) => new Provider(name);

export const azurePublicZone = () => ({
  domain: 'example.com',
  id: networkId('dns', 'dns', 'dnsZones/example.com'),
  provider: azureProvider('dns'),
});

/** Everything on the guest's side, in the subscription of the provider `guest`. */
export function azureGuest({ name = 'example', operator, tags, publicZone, swiftDelegation }: any = {}) {
  const provider = azureProvider('guest');
  const network = new GuestNetwork(name, { location: LOCATION, swiftDelegation, tags }, { provider });
  const zones = new ClusterZones(name, { network, baseDomain: 'guests.example.com', publicZone, tags });
  const issuer = new OidcIssuer(name, { signingKey: SIGNING_KEY, location: LOCATION, tags }, { provider });
  const identities = new WorkloadIdentities(name, { issuer, network, zones, operator, tags });
  return { network, zones, issuer, identities };
}

/** A network that something else made, in the subscription of a provider with the same name. */
export const existingAzureNetwork = (name: string) =>
  GuestNetwork.fromAttributes({
    location: LOCATION,
    resourceGroupName: `${name}-workers`,
    vnetId: networkId(name, 'network', 'virtualNetworks/main'),
    subnetId: networkId(name, 'network', 'virtualNetworks/main/subnets/default'),
    securityGroupId: networkId(name, 'security', 'networkSecurityGroups/main'),
    cidr: '10.0.0.0/16',
    provider: azureProvider(name),
  });
