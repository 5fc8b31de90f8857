import { PublicIPAddress, type PublicIPAddressArgs } from '@pulumi/azure-native/network/publicIPAddress';
import * as pulumi from '@pulumi/pulumi';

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

export function ipOf(address: PublicIPAddress): pulumi.Output<string> {
  return address.ipAddress.apply((ip) => {
    if (!ip) throw new pulumi.ResourceError('Azure has assigned no IP address', address);
    return ip;
  });
}
