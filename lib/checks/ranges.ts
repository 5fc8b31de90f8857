import { DEFAULT_CLUSTER_NETWORK, DEFAULT_SERVICE_NETWORK } from '../api/defaults';
import type { HostedClusterSpec } from '../api/types.generated';
import { type IpFamily, type IpRange, parseCidr } from '../util/addresses';
import type { FieldPath } from '../util/problems';

export const NETWORKING = ['spec', 'networking'];

type RangeField = 'clusterNetwork' | 'serviceNetwork' | 'machineNetwork';

/** One of a guest's pod, Service or machine ranges. */
export interface GuestRange extends IpRange {
  readonly field: RangeField;
  readonly index: number;
  readonly path: FieldPath;
  /** The field and its value, for a message. */
  readonly shown: string;
  /** As it was written. 0 counts as unset. */
  readonly hostPrefix?: number;
}

/** The well-formed ranges, with the defaults that the CRDs fill in. */
export function rangesOf({ networking }: HostedClusterSpec, only?: RangeField): GuestRange[] {
  const lists: Record<RangeField, readonly { cidr: string; hostPrefix?: number }[]> = {
    clusterNetwork: networking?.clusterNetwork ?? [{ cidr: DEFAULT_CLUSTER_NETWORK }],
    serviceNetwork: networking?.serviceNetwork ?? [{ cidr: DEFAULT_SERVICE_NETWORK }],
    machineNetwork: networking?.machineNetwork ?? [],
  };
  return (only ? [only] : (Object.keys(lists) as RangeField[])).flatMap((field) =>
    lists[field].flatMap(({ cidr, hostPrefix }, index) => {
      const range = parseCidr(cidr);
      const path = [...NETWORKING, field, index, 'cidr'];
      const shown = `${field}[${index}] ${cidr}`;
      return range ? { field, index, path, shown, hostPrefix: hostPrefix || undefined, ...range } : [];
    }),
  );
}

type ByFamily = Readonly<Record<IpFamily, number>>;

// The limits below hold at synthesis and, for the built-in operator, at admission.

/** Each node's share of a pod range where `hostPrefix` is unset: the controller manager's, and OpenShift's. */
export const KUBERNETES_HOST_PREFIX: ByFamily = { IPv4: 24, IPv6: 64 };
export const OPENSHIFT_HOST_PREFIX: ByFamily = { IPv4: 23, IPv6: 64 };

/** A smaller share has no address left for a pod. */
export const LONGEST_HOST_PREFIX: ByFamily = { IPv4: 30, IPv6: 126 };

/** The controller manager divides an IPv6 pod range into at most 2^16 shares. */
export const MAX_IPV6_SHARE_BITS = 16;

/** The DNS Service takes the tenth address. */
export const LONGEST_SERVICE_PREFIX: ByFamily = { IPv4: 28, IPv6: 124 };

/** Until 1.34 the API server keeps a bitmap of Service addresses, of at most 2^20 bits. */
export const FIRST_MINOR_WITHOUT_BITMAP = 34;
export const SHORTEST_BITMAP_PREFIX: ByFamily = { IPv4: 12, IPv6: 108 };

/** With a wider IPv6 range the API server starts, but can allocate no address. */
export const SHORTEST_SERVICE_PREFIX: ByFamily = { IPv4: 0, IPv6: 64 };

/** Kubernetes refuses these as the addresses of endpoints. */
export const SPECIAL_RANGES: Readonly<Record<string, string>> = {
  '0.0.0.0/32': 'unspecified',
  '127.0.0.0/8': 'loopback',
  '169.254.0.0/16': 'link-local',
  '224.0.0.0/4': 'multicast',
  '::/127': 'unspecified and loopback',
  'fe80::/10': 'link-local',
  'ff00::/8': 'multicast',
};
