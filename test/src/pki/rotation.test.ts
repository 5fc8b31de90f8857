import { once } from 'node:events';
import { AddressInfo } from 'node:net';
import { connect, createServer } from 'node:tls';
import * as pki from '../../../src/pki';

const REQUEST = { commonName: 'api', usages: ['server'], hosts: ['api.example.com'] } as const;

/** Whether a client that trusts `ca` accepts a server whose certificate this CA issues now. */
async function accepts(ca: string, { signer, bridges = '' }: pki.Authority) {
  const { cert, key } = await pki.issueCertificate(signer, REQUEST);
  const server = createServer({ cert: cert + bridges, key }, (socket) => socket.on('error', () => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const socket = connect({ host: '127.0.0.1', port, ca, servername: REQUEST.hosts[0] });
  const outcome = await once(socket, 'secureConnect').then(Boolean, () => false);
  socket.destroy();
  server.close();
  return outcome;
}

const stored = (authority: pki.Authority) => pki.authorityFromEntries((key) => pki.authorityToEntries(authority)[key]);

async function rotated(authority: pki.Authority, bridged: boolean) {
  const trusting = stored(await pki.introduceNext(authority, 'ca', 2));
  const signing = stored(await pki.promoteNext(trusting, bridged));
  return [trusting, signing, stored(pki.dropPrevious(signing))];
}

test('at each step of a rotation, peers one step apart accept each other; at the end the old CA is out', async () => {
  const first = { signer: await pki.createAuthority('ca') };
  const stages = [first, ...(await rotated(first, false))];
  for (const [index, later] of stages.slice(1).entries()) {
    expect(await accepts(pki.trustBundle(stages[index]), later)).toBe(true);
    expect(await accepts(pki.trustBundle(later), stages[index])).toBe(true);
  }
  expect(await accepts(pki.trustBundle(stages[3]), first)).toBe(false);
  expect(await accepts(first.signer.cert, stages[3])).toBe(false);
  expect(Object.values(pki.authorityToEntries(stages[2]))).not.toContain(first.signer.key);
});

test('with bridges, a client that knows only the first CA survives two rotations', async () => {
  const first = { signer: await pki.createAuthority('ca') };
  const [, , second] = await rotated(first, true);
  const [, , third] = await rotated(second, true);
  for (const { signer } of [first, second, third]) expect(await accepts(signer.cert, third)).toBe(true);
  expect(await accepts(pki.trustBundle(third), first)).toBe(false);
});

test('a certificate is issued again when its lifetime is shortened', async () => {
  const ca = await pki.createAuthority('ca');
  const pair = await pki.issueCertificate(ca, REQUEST);
  const reason = (days: number) => pki.reasonToReissue(pair, { ...REQUEST, lifetimeMs: days * pki.DAY_MS }, ca.cert);
  expect([reason(365), reason(30)]).toEqual([undefined, 'its lifetime has been shortened']);
});
