import { formatAddress, parseCidr, type IpFamily } from '../../../lib/util/addresses';
import {
  DEFAULT_ADVERTISE_ADDRESSES,
  DEFAULT_CLUSTER_NETWORK,
  DEFAULT_SERVICE_NETWORK,
} from '../../../lib/api/defaults';
import type { HostedClusterSpec } from '../../../lib/api/types.generated';

export interface GuestNetworks {
  readonly pods: readonly { cidr: string; hostPrefix?: number }[];
  readonly services: readonly string[];
  /** That of the first service range. */
  readonly family: IpFamily;
  /** The address of the Service `kubernetes`. */
  readonly apiServiceAddress: string;
  /** Where each node offers the API to its pods. */
  readonly advertiseAddress: string;
  readonly advertisePort: number;
}

export function guestNetworks({ networking }: HostedClusterSpec): GuestNetworks {
  const services = networking?.serviceNetwork?.map(({ cidr }) => cidr) ?? [DEFAULT_SERVICE_NETWORK];
  const first = parseCidr(services[0] ?? '');
  if (!first) throw new Error(`spec.networking.serviceNetwork[0] is not a CIDR block: ${services[0]}`);
  return {
    pods: networking?.clusterNetwork ?? [{ cidr: DEFAULT_CLUSTER_NETWORK }],
    services,
    family: first.family,
    apiServiceAddress: formatAddress(first.family, first.first + 1n),
    advertiseAddress: networking?.apiServer?.advertiseAddress ?? DEFAULT_ADVERTISE_ADDRESSES[first.family],
    advertisePort: networking?.apiServer?.port ?? 6443,
  };
}
