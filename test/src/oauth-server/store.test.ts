import fc from 'fast-check';
import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { IdentityProvider } from '../../../src/oauth-server/identity/identity';
import { Keys } from '../../../src/oauth-server/keys';
import { Logins } from '../../../src/oauth-server/store/logins';
import { Records, StoredRecord } from '../../../src/oauth-server/store/records';
import { Usernames } from '../../../src/oauth-server/store/usernames';

const newKeys = () =>
  new Keys(
    generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs8', format: 'pem' }) as string,
  );
const keys = newKeys();
const alice = { provider: 'staff', subject: 'a', username: 'alice', groups: [], proof: 'their-refresh-token' };

function memory() {
  const stored = new Map<string, StoredRecord>();
  const records: Records = {
    get: async (name) => stored.get(name),
    remove: async (name) => void stored.delete(name),
    async update(name, change) {
      const next = change(stored.get(name));
      if (next) stored.set(name, next);
      return next !== undefined;
    },
  };
  return { stored, records };
}

afterEach(() => jest.useRealTimers());

describe('keys', () => {
  test('a sealed value opens only unchanged, for its purpose and with its key', () => {
    const otherKeys = newKeys();
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.nat(), (value, position) => {
        const sealed = keys.seal('code', value);
        const at = position % sealed.length;
        const changed = sealed.slice(0, at) + (sealed[at] === 'A' ? 'B' : 'A') + sealed.slice(at + 1);
        expect(keys.open('code', sealed)).toBe(value);
        for (const bad of [changed, sealed.slice(0, at), `${sealed}=`]) expect(keys.open('code', bad)).toBeUndefined();
        expect(keys.open('cookie', sealed)).toBeUndefined();
        expect(otherKeys.open('code', sealed)).toBeUndefined();
      }),
      { seed: 1 },
    );
  });

  test('the published key has no private part', () => {
    expect(Object.keys(keys.publicJwk).sort()).toEqual(['alg', 'e', 'kid', 'kty', 'n', 'use']);
  });
});

describe('logins', () => {
  async function loggedIn() {
    const { stored, records } = memory();
    const logins = new Logins(records, keys, 600);
    const id = await logins.begin(alice);
    const token = logins.mintToken('RefreshToken', id);
    await logins.saveToken('RefreshToken', token, { jti: token, grantId: id });
    return { stored, logins, id, token };
  }

  test('a token is consumed once, and is of one kind', async () => {
    const { logins, token } = await loggedIn();
    expect(await logins.consumeToken('AuthorizationCode', token)).toBe(false);
    expect(await logins.consumeToken('RefreshToken', token)).toBe(true);
    expect(await logins.consumeToken('RefreshToken', token)).toBe(false);
  });

  test('a login ends at its maximum age', async () => {
    const { logins, token } = await loggedIn();
    jest.useFakeTimers({ now: Date.now() + 590_000 });
    expect(await logins.findToken('RefreshToken', token)).toMatchObject({ consumed: false });
    jest.advanceTimersByTime(11_000);
    expect(await logins.findToken('RefreshToken', token)).toBeUndefined();
  });

  test('a refresh under way does not bring an ended login back', async () => {
    const { stored, logins, id } = await loggedIn();
    await logins.end(id);
    expect(await logins.saveToken('RefreshToken', logins.mintToken('RefreshToken', id), {})).toBe(false);
    expect(stored.size).toBe(0);
  });

  test("someone who can write the records cannot move another's login under their own token", async () => {
    const { stored, logins, id } = await loggedIn();
    const own = await logins.begin({ ...alice, username: 'mallory' });
    stored.set(`login-${own}`, stored.get(`login-${id}`)!);
    expect(await logins.find(own)).toBeUndefined();
  });
});

test('a provider that shares usernames may join another, but not take a name from its own users', async () => {
  const usernames = new Usernames(memory().records, []);
  const claim = (provider: string, subject: string, sharesUsernames: boolean) =>
    usernames.claim({ ...alice, provider, subject }, { kind: 'redirect', sharesUsernames } as IdentityProvider);
  await claim('staff', 'a', false);
  await expect(claim('sso', '1', false)).rejects.toThrow('belongs to another account');
  await claim('sso', '1', true);
  await expect(claim('sso', '2', true)).rejects.toThrow('belongs to another account');
  await claim('staff', 'a', false);
});

// Never replace the fixture. A record that no longer opens ends a login, or lets anyone take a name and its rights.
test('logins and usernames stored by the first release still hold', async () => {
  const fixture = JSON.parse(readFileSync(join(__dirname, 'fixtures', 'format-1.json'), 'utf8'));
  const { stored, records } = memory();
  for (const [name, record] of Object.entries<StoredRecord>(fixture.records)) stored.set(name, record);
  // The Ed25519 key whose seed is all zeros.
  const key = Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), Buffer.alloc(32)]);
  const pem = createPrivateKey({ key, format: 'der', type: 'pkcs8' }).export({ type: 'pkcs8', format: 'pem' });
  const logins = new Logins(records, new Keys(pem as string), 600);
  const token = await logins.findToken('RefreshToken', fixture.token);
  expect(token).toMatchObject({ consumed: false });
  expect(await logins.find(token!.grantId!)).toMatchObject({ identity: alice });

  const claim = (subject: string) =>
    new Usernames(records, []).claim({ ...alice, subject }, { kind: 'redirect' } as IdentityProvider);
  await expect(claim('b')).rejects.toThrow('belongs to another account');
  await claim('a');
});
