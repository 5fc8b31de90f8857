import fc from 'fast-check';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { AddressInfo } from 'node:net';
import { connect, createServer, TLSSocket } from 'node:tls';
import * as pki from '../../../src/pki';

const DAY = 86_400_000;
const serving = { commonName: 'api', usages: ['server'], hosts: ['api.example.com', 'fd00::10', '127.0.0.1'] } as const;

let ca: pki.KeyPair, other: pki.KeyPair, leaf: pki.KeyPair;
beforeAll(async () => {
  [ca, other] = await Promise.all([pki.createAuthority('root'), pki.createAuthority('root')]);
  leaf = await pki.issueCertificate(ca, serving);
});

/** The user that a server, trusting the bundle, sees in a mutual TLS handshake. */
async function handshake(bundle: string, client: pki.KeyPair) {
  const server = createServer({ ...leaf, ca: bundle, requestCert: true, rejectUnauthorized: false });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = connect({ host: '127.0.0.1', port: (server.address() as AddressInfo).port, ca: bundle, ...client });
  const [peer] = (await once(server, 'secureConnection')) as [TLSSocket];
  const subject = peer.authorized ? { ...peer.getPeerCertificate().subject } : undefined;
  [socket, peer].forEach((end) => end.destroy());
  server.close();
  return subject;
}

test('a client is accepted exactly while its CA is in the bundle', async () => {
  const client = await pki.issueCertificate(other, { commonName: 'me', organizations: ['a', 'b'], usages: ['client'] });
  expect(await handshake(pki.trustBundle({ signer: ca }), client)).toBeUndefined();
  expect(await handshake(pki.trustBundle({ signer: ca, next: other }), client)).toEqual({ CN: 'me', O: ['a', 'b'] });
  expect(pki.trustBundle({ signer: other, previous: ca.cert })).toBe(pki.trustBundle({ signer: ca, next: other }));
});

test('an IPv6 address becomes an IP name, and a name with a port is refused', async () => {
  expect(new X509Certificate(leaf.cert).checkIP('fd00::10')).toBe('fd00::10');
  await expect(pki.issueCertificate(ca, { ...serving, hosts: ['api.example.com:6443'] })).rejects.toThrow('no port');
});

test('case, order, repeats and the spelling of an address cause no reissue', () => {
  const hosts = ['127.0.0.1', 'FD00:0::0010', 'API.Example.com', 'api.example.com.'];
  expect(pki.reasonToReissue(leaf, { ...serving, hosts }, ca.cert)).toBeUndefined();
});

test('whatever was issued answers its request', () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 8 });
  const name = fc.oneof(text, fc.string({ minLength: 1 }));
  const hosts = fc.array(fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()), { maxLength: 4 });
  const request = fc.record({ commonName: name, organizations: fc.array(name, { maxLength: 2 }), hosts });
  return fc.assert(
    fc.asyncProperty(request, async (fields) => {
      const asked = { ...fields, usages: ['client', 'server'] } as const;
      expect(pki.reasonToReissue(await pki.issueCertificate(ca, asked), asked, ca.cert)).toBeUndefined();
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('each reason to reissue is found', () => {
  expect(pki.reasonToReissue(leaf, { ...serving, hosts: ['new.example.com'] }, ca.cert)).toMatch('names');
  expect(pki.reasonToReissue(leaf, { ...serving, organizations: ['x'] }, ca.cert)).toMatch('subject');
  expect(pki.reasonToReissue(leaf, { ...serving, usages: ['client'] }, ca.cert)).toMatch('usages');
  expect(pki.reasonToReissue(leaf, serving, other.cert)).toMatch('signer');
  expect(pki.reasonToReissue({ ...leaf, key: ca.key }, serving, ca.cert)).toMatch('not its own');
  expect(pki.reasonToReissue(leaf, serving, ca.cert, Date.now() + 240 * DAY)).toBeUndefined();
  expect(pki.reasonToReissue(leaf, serving, ca.cert, Date.now() + 245 * DAY)).toMatch('renewal');
});

test('a certificate never outlives its CA, and is not renewed in vain as that nears its end', async () => {
  const short = await pki.createAuthority('short', { lifetimeMs: 10 * DAY });
  const issued = await pki.issueCertificate(short, serving);
  expect(pki.expiryOf(issued.cert)).toBe(pki.expiryOf(short.cert));
  expect(pki.reasonToReissue(issued, serving, short.cert, Date.now() + 9 * DAY)).toBeUndefined();
});

test('a stored CA reads back, and damage to any part of it is an error', () => {
  const authority = { signer: ca, next: other, previous: other.cert };
  const read = (changes: object) =>
    pki.authorityFromEntries((key) => ({ ...pki.authorityToEntries(authority), ...changes })[key]);
  expect(read({})).toEqual(authority);
  expect(() => read({ 'tls.key': undefined })).toThrow('key is missing');
  expect(() => read({ 'tls.crt': ca.cert.slice(0, 200) })).toThrow('not a PEM');
  expect(() => read({ 'tls.crt': leaf.cert, 'tls.key': leaf.key })).toThrow('not a CA');
  expect(() => read({ 'next.key': ca.key })).toThrow('next.crt cannot sign');
  expect(() => read({ 'previous.crt': 'x' })).toThrow('previous.crt');
});
