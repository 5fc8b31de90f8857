import { PublicIPAddress, type PublicIPAddressArgs } from '@pulumi/azure-native/network/publicIPAddress';
import type * as pulumi from '@pulumi/pulumi';

/** A fixed IPv4 address that a Standard load balancer or a NAT gateway can take. */
export function publicAddress(
  name: string,
  placement: Pick<PublicIPAddressArgs, 'resourceGroupName' | 'location' | 'tags'>,
  opts: pulumi.CustomResourceOptions,
): PublicIPAddress {
  return new PublicIPAddress(
    name,
    { ...placement, sku: { name: 'Standard' }, publicIPAllocationMethod: 'Static', publicIPAddressVersion: 'IPv4' },
    opts,
  );
}
