import ipaddr from 'ipaddr.js';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { memoized } from '../../lib/util/memoized';

/** A certificate and its private key, both PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface CertificateRequest {
  /** To Kubernetes, the user. */
  commonName: string;
  /** To Kubernetes, the groups. */
  organizations?: readonly string[];
  usages: readonly ('server' | 'client')[];
  /** DNS names and IP addresses, with no port. Case, order and repeats do not matter. */
  hosts?: readonly string[];
  /** @default a year */
  lifetimeMs?: number;
}

const USAGE_IDS = { server: '1.3.6.1.5.5.7.3.1', client: '1.3.6.1.5.5.7.3.2' };
const DNS_NAME = /^(\*\.)?[a-z0-9_]([a-z0-9_.-]*[a-z0-9])?$/;

/** OpenSSL is slow to parse, and a controller asks about the same few certificates again and again. */
const parse = memoized((cert) => new X509Certificate(cert));

const proven = new WeakMap<X509Certificate, Set<string>>();

/** Whether a key or a signer belongs to a certificate. That is as slow to check, so a match is remembered. */
function matches(cert: string, claim: string, check: (certificate: X509Certificate) => boolean): boolean {
  const certificate = parse(cert);
  const known = proven.get(certificate) ?? new Set<string>();
  if (!known.has(claim) && check(certificate)) proven.set(certificate, known.add(claim));
  return known.has(claim);
}

/** One spelling of each name and address, sorted. */
export function normalizeHosts(hosts: readonly string[]): string[] {
  const normalized = hosts.map((host) => {
    if (isIP(host)) return ipaddr.parse(host).toString();
    const name = host.toLowerCase().replace(/\.$/, '');
    if (DNS_NAME.test(name)) return name;
    throw new Error(`"${host}" cannot go in a certificate: give a DNS name or an IP address, with no port or scheme.`);
  });
  return [...new Set(normalized)].sort();
}

/** Each certificate of a chain or bundle. */
export function certificatesIn(pem = ''): string[] {
  return (pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []).map((cert) => `${cert}\n`);
}

export function hostsOf(cert: string): string[] {
  const entries = parse(cert).subjectAltName?.split(', ') ?? [];
  return normalizeHosts(entries.map((entry) => entry.replace(/^(DNS|IP Address):/, '')));
}

export function expiryOf(cert: string): number {
  return Date.parse(parse(cert).validTo);
}

/** When two thirds of a certificate's life have passed. */
export function renewalTimeOf(cert: string): number {
  const start = Date.parse(parse(cert).validFrom);
  return start + ((expiryOf(cert) - start) * 2) / 3;
}

export function isSignedBy(cert: string, authorityCert: string): boolean {
  return matches(cert, `signer ${authorityCert}`, (leaf) => leaf.verify(parse(authorityCert).publicKey));
}

/** What is wrong with a pair, if it cannot be read or its halves do not belong together. */
export function damageTo({ cert, key }: Partial<KeyPair>): string | undefined {
  if (!cert || !key) return `its ${cert ? 'key' : 'certificate'} is missing`;
  try {
    const isOwn = matches(cert, `key ${key}`, (leaf) => leaf.checkPrivateKey(createPrivateKey(key)));
    return isOwn ? undefined : 'its key is not its own';
  } catch {
    return 'it is not a PEM certificate and key';
  }
}

/** Why a certificate must be issued again, or undefined if it still answers the request. */
export function reasonToReissue(
  pair: Partial<KeyPair>,
  request: CertificateRequest,
  signerCert: string,
  now = Date.now(),
): string | undefined {
  const damage = damageTo(pair);
  if (damage || !pair.cert) return damage;
  if (!isSignedBy(pair.cert, signerCert)) return 'its signer has changed';
  const certificate = parse(pair.cert);
  const subject = certificate.toLegacyObject().subject as { CN?: string; O?: string | string[] };
  if (subject.CN !== request.commonName || !sameSet([subject.O ?? []].flat(), request.organizations ?? [])) {
    return 'its subject has changed';
  }
  const usages = request.usages.map((usage) => USAGE_IDS[usage]);
  if (!sameSet(certificate.keyUsage ?? [], usages)) return 'its usages have changed';
  if (!sameSet(hostsOf(pair.cert), normalizeHosts(request.hosts ?? []))) return 'its names have changed';
  // The margin allows for a clock that was set back.
  if (expiryOf(pair.cert) > now + (request.lifetimeMs ?? Infinity) * 1.1) return 'its lifetime has been shortened';
  // One that already ends with its signer would gain nothing, and be renewed ever faster.
  const canBeExtended = expiryOf(pair.cert) < expiryOf(signerCert);
  return canBeExtended && now >= renewalTimeOf(pair.cert) ? 'it is due for renewal' : undefined;
}

function sameSet(a: readonly string[], b: readonly string[]): boolean {
  return a.every((item) => b.includes(item)) && b.every((item) => a.includes(item));
}
