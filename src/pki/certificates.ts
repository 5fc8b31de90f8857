import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { createPrivateKey, randomBytes, webcrypto, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { normalizeHosts, type CertificateRequest, type KeyPair } from './inspect';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
export const DAY_MS = 86_400_000;
export const AUTHORITY_LIFETIME_MS = 3650 * DAY_MS;
export const LEAF_LIFETIME_MS = 365 * DAY_MS;

/** Certificates start this much in the past, for peers whose clocks are behind. */
const BACKDATE_MS = 5 * 60_000;

const EXTENDED_USAGES = { server: x509.ExtendedKeyUsage.serverAuth, client: x509.ExtendedKeyUsage.clientAuth };

// The leading byte keeps the number positive and its encoding minimal.
const serialNumber = (): string => `01${randomBytes(16).toString('hex')}`;

async function generateKeys(): Promise<{ keys: webcrypto.CryptoKeyPair; pem: string }> {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const der = await webcrypto.subtle.exportKey('pkcs8', keys.privateKey);
  return { keys, pem: `${x509.PemConverter.encode(der, 'PRIVATE KEY')}\n` };
}

// Typed values, so that a name which starts with `#` or holds a comma stays text.
function subjectOf(commonName: string, organizations: readonly string[] = []): x509.Name {
  return new x509.Name([
    ...organizations.map((organization) => ({ O: [{ utf8String: organization }] })),
    { CN: [{ utf8String: commonName }] },
  ]);
}

/** A self-signed CA. Its name gets a random suffix, so that two generations in one bundle are never confused. */
export async function createAuthority(
  name: string,
  { lifetimeMs = AUTHORITY_LIFETIME_MS, now = Date.now() } = {},
): Promise<KeyPair> {
  const { keys, pem } = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    serialNumber: serialNumber(),
    name: subjectOf(`${name}@${randomBytes(4).toString('hex')}`),
    notBefore: new Date(now - BACKDATE_MS),
    notAfter: new Date(now + lifetimeMs),
    signingAlgorithm: ALGORITHM,
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return { cert: `${certificate.toString('pem')}\n`, key: pem };
}

/** A new key, and a certificate for it. */
export async function issueCertificate(
  signer: KeyPair,
  request: CertificateRequest,
  now = Date.now(),
): Promise<KeyPair> {
  const { keys, pem } = await generateKeys();
  const publicKey = await webcrypto.subtle.exportKey('spki', keys.publicKey);
  return { cert: await signPublicKey(signer, request, publicKey, now), key: pem };
}

/** A certificate for a key that someone else holds, given as SPKI. It never outlives its signer. */
export async function signPublicKey(
  signer: KeyPair,
  { commonName, organizations, usages, hosts = [], lifetimeMs = LEAF_LIFETIME_MS }: CertificateRequest,
  publicKey: ArrayBuffer,
  now = Date.now(),
): Promise<string> {
  const names = normalizeHosts(hosts).map((value) => ({ type: isIP(value) ? x509.IP : x509.DNS, value }) as const);
  const extensions = [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension(usages.map((usage) => EXTENDED_USAGES[usage])),
    ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
  ];
  return sign(signer, { subject: subjectOf(commonName, organizations), publicKey, extensions }, now, lifetimeMs);
}

/** Another CA's name and key under this signer, so that whoever trusts the signer accepts what that CA signs. */
export function crossSign(signer: KeyPair, authorityCert: string, now = Date.now()): Promise<string> {
  const { subjectName: subject, publicKey, extensions } = parse(authorityCert);
  return sign(signer, { subject, publicKey, extensions }, now, AUTHORITY_LIFETIME_MS);
}

const parse = (cert: string): x509.X509Certificate => new x509.X509Certificate(new X509Certificate(cert).toString());

async function sign(
  signer: KeyPair,
  body: { subject: x509.Name; publicKey: ArrayBuffer | x509.PublicKey; extensions: x509.Extension[] },
  now: number,
  lifetimeMs: number,
): Promise<string> {
  const issuer = parse(signer.cert);
  const der = createPrivateKey(signer.key).export({ format: 'der', type: 'pkcs8' });
  const certificate = await x509.X509CertificateGenerator.create({
    ...body,
    serialNumber: serialNumber(),
    issuer: issuer.subjectName,
    notBefore: new Date(now - BACKDATE_MS),
    notAfter: new Date(Math.min(now + lifetimeMs, issuer.notAfter.getTime())),
    signingAlgorithm: ALGORITHM,
    signingKey: await webcrypto.subtle.importKey('pkcs8', der, ALGORITHM, false, ['sign']),
    extensions: [...body.extensions, await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey)],
  });
  return `${certificate.toString('pem')}\n`;
}
