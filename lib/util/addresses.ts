import { IPv4, IPv6 } from 'ipaddr.js';
import { isIPv4 } from 'node:net';
import { memoized } from './memoized';

export type IpFamily = 'IPv4' | 'IPv6';

/** A range of addresses. A single address is a range with the longest prefix. */
export interface IpRange {
  readonly family: IpFamily;
  readonly first: bigint;
  readonly last: bigint;
  readonly prefixLength: number;
  /** The canonical CIDR notation, with no host bits. */
  readonly cidr: string;
  readonly hasHostBits: boolean;
}

export const ADDRESS_BITS: Readonly<Record<IpFamily, number>> = { IPv4: 32, IPv6: 128 };

// ipaddr.js alone would also take 10.1, octal parts and zones, which Kubernetes refuses or reads differently.
function parseStrictly(text: string): IPv4 | IPv6 | undefined {
  // Node's own test comes first, as ipaddr.js throws and catches for every hostname.
  if (!text.includes(':')) return isIPv4(text) ? new IPv4(text.split('.').map(Number)) : undefined;
  return /^[0-9a-f:]+$/i.test(text) && IPv6.isValid(text) ? IPv6.parse(text) : undefined;
}

export function formatAddress(family: IpFamily, value: bigint): string {
  const bytes = Buffer.from(value.toString(16).padStart(ADDRESS_BITS[family] / 4, '0'), 'hex');
  return family === 'IPv4' ? bytes.join('.') : new IPv6([...bytes]).toRFC5952String();
}

function toRange(text: string, length?: number): IpRange | undefined {
  const address = parseStrictly(text);
  if (!address) return undefined;
  const family = address.kind() === 'ipv4' ? 'IPv4' : 'IPv6';
  const prefixLength = length ?? ADDRESS_BITS[family];
  if (prefixLength > ADDRESS_BITS[family]) return undefined;
  const value = address.toByteArray().reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  const hostMask = (1n << BigInt(ADDRESS_BITS[family] - prefixLength)) - 1n;
  const first = value & ~hostMask;
  const cidr = `${formatAddress(family, first)}/${prefixLength}`;
  return { family, first, last: first | hostMask, prefixLength, cidr, hasHostBits: first !== value };
}

export function parseAddress(text: string): IpRange | undefined {
  return toRange(text);
}

export const parseCidr = memoized((text): IpRange | undefined => {
  const [, address, length] = /^([^/]+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  return address ? toRange(address, Number(length)) : undefined;
});

export function overlaps(a: IpRange, b: IpRange): boolean {
  return a.family === b.family && a.first <= b.last && b.first <= a.last;
}

/** One spelling for each host: names in lower case, addresses in canonical form. */
export function normalizeHost(host: string): string {
  const address = parseAddress(host);
  return address ? formatAddress(address.family, address.first) : host.toLowerCase();
}

export function httpsUrl(host: string, port: number): string {
  return `https://${host.includes(':') ? `[${host}]` : host}${port === 443 ? '' : `:${port}`}`;
}

export function contains(outer: IpRange, inner: IpRange): boolean {
  return outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;
}

/** The fewest ranges that hold the same addresses, in order. */
export function mergeRanges(ranges: readonly IpRange[]): IpRange[] {
  const ordered = ranges.toSorted(
    (a, b) => a.family.localeCompare(b.family) || Number(a.first - b.first) || a.prefixLength - b.prefixLength,
  );
  const merged: IpRange[] = [];
  const add = (range: IpRange): void => {
    const last = merged.at(-1);
    if (last && contains(last, range)) return;
    const isSameSize = last?.prefixLength === range.prefixLength && last.family === range.family;
    const parent = isSameSize && toRange(formatAddress(range.family, range.first), range.prefixLength - 1);
    if (!parent || !contains(parent, last)) return void merged.push(range);
    merged.pop();
    add(parent);
  };
  ordered.forEach(add);
  return merged;
}
