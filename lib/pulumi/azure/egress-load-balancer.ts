import { LoadBalancer } from '@pulumi/azure-native/network/loadBalancer';
import * as pulumi from '@pulumi/pulumi';
import type { Tagged } from '../shared/tags';
import { azureName, groupId } from './conventions';
import type { GuestNetworkAttributes } from './guest-network';
import { publicAddress } from './public-address';

interface EgressArgs extends Tagged {
  readonly infraId: string;
  readonly network: GuestNetworkAttributes;
}

/**
 * The upstream operator puts every machine in the pool `INFRA-ID` of the load balancer `INFRA-ID`, and creates neither.
 * It admits nothing until the guest adds a LoadBalancer Service.
 */
export function createEgress(
  name: string,
  { infraId, network, tags }: EgressArgs,
  parent: pulumi.Resource,
): LoadBalancer {
  const child = { parent, provider: network.provider };
  const common = { resourceGroupName: network.resourceGroupName, location: network.location, tags };
  const group = groupId(network.vnetId, network.resourceGroupName);
  const own = (kind: string): { id: pulumi.Output<string> } => ({
    id: pulumi.interpolate`${group}/providers/Microsoft.Network/loadBalancers/${infraId}/${kind}/${infraId}`,
  });
  const address = publicAddress(azureName(name, 'outbound'), common, child);
  const shared = {
    ...common,
    frontendIPConfigurations: [{ name: infraId, publicIPAddress: { id: address.id } }],
    backendAddressPools: [{ name: infraId }],
    outboundRules: [
      {
        name: infraId,
        protocol: 'All',
        allocatedOutboundPorts: 1024,
        enableTcpReset: true,
        backendAddressPool: own('backendAddressPools'),
        frontendIPConfigurations: [own('frontendIPConfigurations')],
      },
    ],
  };
  return new LoadBalancer(
    `${name}-outbound`,
    { ...shared, loadBalancerName: infraId, sku: { name: 'Standard' } },
    // Any update writes the whole load balancer, and would drop what the guest's cloud provider has added.
    {
      ...child,
      ignoreChanges: [
        'frontendIPConfigurations',
        'backendAddressPools',
        'outboundRules',
        'loadBalancingRules',
        'probes',
        'tags',
      ],
    },
  );
}
