import { once } from 'node:events';
import { externalAuthenticator } from '../../../src/control-plane-operator/features/oauth/trust';
import { createAuthority, issueCertificate } from '../../../src/pki';
import { describeWithApiServer, waitFor } from '../../support/api-server';
import { discover, formAction, htpasswd, OidcClient, Visitor } from '../../support/login';
import { browserTests } from './browser';
import { install, Installation, PUBLIC_NAME, signingKey } from './installation';
import { OUTSIDE_CLIENT, startOutsideProvider } from './outside-provider';

const INVALID_GRANT = { error: 'invalid_grant' };
const SECRETS = '/api/v1/namespaces/hypershift-oauth/secrets';
const USERS = { alice: 'correct hörse', bob: 'bob-pw', carol: 'carol-pw', dave: 'dave-pw', erin: 'erin-pw' };

function outsideAuthenticators(ca: string, issuerURL: string) {
  const byClaims = {
    name: 'by claims',
    issuer: { issuerURL, audiences: ['direct', 'other'] },
    claimMappings: {
      username: { claim: 'sub' },
      groups: { claim: 'roles' },
      extra: [{ key: 'example.test/tenant', valueExpression: 'claims.tenant' }],
    },
    claimValidationRules: [{ requiredClaim: { claim: 'tenant', requiredValue: 'ours' } }],
    userValidationRules: [{ expression: "!('banned' in user.groups)", message: 'banned' }],
  };
  // No token comes from this one. The API server would not start if it could not read it.
  const byExpressions = {
    name: 'by expressions',
    issuer: { issuerURL: `${issuerURL}/unused`, discoveryURL: `${issuerURL}/discovery`, audiences: ['direct'] },
    claimMappings: { username: { expression: 'claims.sub' }, uid: { expression: 'claims.sub' } },
    claimValidationRules: [
      { type: 'CEL' as const, cel: { expression: 'claims.exp - claims.iat < 900.0', message: 'long' } },
    ],
    userValidationRules: [
      { expression: "!user.username.startsWith('system:')", message: 'the same as a built-in rule' },
    ],
  };
  return [externalAuthenticator(byClaims, ca), externalAuthenticator(byExpressions, ca)];
}

describeWithApiServer('the OAuth server, with a real API server', () => {
  let site: Installation;
  let outside: Awaited<ReturnType<typeof startOutsideProvider>>;
  let kubectl: OidcClient;

  const staff = (users: Record<string, string> = USERS, groups = 'developers: alice bob\n') => ({
    type: 'HTPasswd' as const,
    name: 'Staff',
    usersFile: site.file('htpasswd', htpasswd(users)),
    groupsFile: site.file('groups', groups),
  });
  const company = () => ({
    type: 'OpenID' as const,
    name: 'Company SSO',
    issuer: outside.issuer,
    clientId: OUTSIDE_CLIENT.id,
    clientSecretFile: site.file('client-secret', `${OUTSIDE_CLIENT.secret}\n`),
    caFile: site.caFile,
    extraScopes: ['profile'],
    extraAuthorizeParameters: {},
    usernameClaims: ['preferred_username', 'email'],
    groupsClaims: ['groups', 'roles'],
  });
  const kubeadmin = () => ({
    type: 'Kubeadmin' as const,
    name: 'kubeadmin',
    passwordFile: site.file('admin', 'admin-pw'),
  });
  const storedNames = async () => (await site.api.request('GET', SECRETS)).body.items.map((item) => item.metadata.name);

  async function signInOutside(subject: string | undefined, claims: object = {}) {
    outside.visitor = subject;
    if (subject) outside.accounts.set(subject, claims);
    const visitor = new Visitor(site.connection);
    const { url, redeem } = await kubectl.begin();
    const page = await visitor.choose(await visitor.open(url), 'Company SSO');
    return { ...page, redeem: () => redeem(page) };
  }

  beforeAll(async () => {
    // The API server is ready before any issuer that it trusts exists.
    site = await install(outsideAuthenticators);
    const callback = `${site.issuers[0]}/oauth2callback/Company%20SSO`;
    outside = await startOutsideProvider(site.outsidePort, site.serving, [callback]);
    await site.start({ identityProviders: [staff(), company(), kubeadmin()] });
    kubectl = await discover(site.issuers[0], site.connection);
    const { id_token } = await kubectl.login('alice', USERS.alice);
    await waitFor('the API server to fetch the keys', () => site.whoIs(id_token), 120_000);
  }, 600_000);

  afterAll(async () => {
    outside?.stop();
    await site?.stop();
  });

  describe('passwords', () => {
    test('a token works with kubectl as far as RBAC allows its groups', async () => {
      const { id_token, expires_in } = await kubectl.login('alice', USERS.alice);
      expect(expires_in).toBe(300);
      expect(await site.whoIs(id_token)).toMatchObject({
        username: 'alice',
        uid: 'Staff:alice',
        groups: ['developers', 'system:authenticated'],
      });
      const list = () => site.api.kubectl([`--token=${id_token}`, 'get', 'namespaces', '-o', 'name']);
      await expect(list()).rejects.toThrow('User "alice" cannot list');
      await site.api.kubectl([
        'create',
        'clusterrolebinding',
        'dev',
        '--clusterrole=cluster-admin',
        '--group=developers',
      ]);
      expect(await waitFor('the binding to count', list)).toContain('namespace/default');
    });

    test('kubeadmin is a cluster administrator', async () => {
      expect((await kubectl.attempt('kubeadmin', 'admin-pW', { provider: 'kubeadmin' })).status).toBe(403);
      const { id_token } = await kubectl.login('kubeadmin', 'admin-pw', { provider: 'kubeadmin' });
      expect((await site.whoIs(id_token)).username).toBe('kube:admin');
      expect((await site.api.request('GET', SECRETS, undefined, { Authorization: `Bearer ${id_token}` })).status).toBe(
        200,
      );
    });

    test('the private name is an issuer too, and an unknown name is none', async () => {
      const tokens = await (await discover(site.issuers[1], site.connection)).login('bob', USERS.bob);
      expect(tokens.claims()!.iss).toBe(site.issuers[1]);
      expect((await waitFor('its keys', () => site.whoIs(tokens.id_token), 60_000)).username).toBe('bob');
      const byAddress = Object.assign(new URL(site.issuers[0]), { hostname: '127.0.0.1' });
      expect((await new Visitor(site.connection).open(byAddress)).status).toBe(421);
    });

    test('a wrong password and an unknown user look alike, and store nothing', async () => {
      const before = await storedNames();
      const refusal = { status: 403, alert: 'The username or password is wrong.' };
      expect(await kubectl.attempt('bob', USERS.alice)).toMatchObject(refusal);
      expect(await kubectl.attempt('nobody', USERS.alice)).toMatchObject(refusal);
      expect((await kubectl.attempt('bob', 'x'.repeat(10_000))).status).toBe(413);
      expect(await storedNames()).toEqual(before);
    });

    test('guessing is stopped, but not for other users or a browser that is known', async () => {
      const known = { visitor: new Visitor(site.connection) };
      await kubectl.login('erin', USERS.erin, known);
      const guesser = new Visitor(site.connection);
      const form = await guesser.open((await kubectl.begin()).url);
      const statuses: number[] = [];
      for (let guess = 0; guess < 14; guess++)
        statuses.push((await guesser.submit(form, 'erin', `no-${guess}`)).status);
      expect(statuses.filter((status) => status === 403)).toHaveLength(10);
      const limited = await kubectl.attempt('erin', USERS.erin);
      expect(limited.status).toBe(429);
      expect(Number(limited.headers.get('retry-after'))).toBeLessThanOrEqual(60);
      expect((await kubectl.login('erin', USERS.erin, known)).claims()!.preferred_username).toBe('erin');
      expect((await kubectl.login('bob', USERS.bob)).claims()!.preferred_username).toBe('bob');
    });

    test('a form counts only in the browser that fetched it, where several may be open', async () => {
      const visitor = new Visitor(site.connection);
      const [first, second] = [await kubectl.begin(), await kubectl.begin()];
      const [firstForm, secondForm] = [await visitor.open(first.url), await visitor.open(second.url)];
      expect((await new Visitor(site.connection).submit(firstForm, 'bob', USERS.bob)).alert).toMatch('another browser');
      expect((await first.redeem(await visitor.submit(firstForm, 'bob', USERS.bob))).claims()!.sub).toBe('Staff:bob');
      expect((await second.redeem(await visitor.submit(secondForm, 'dave', USERS.dave))).claims()!.sub).toBe(
        'Staff:dave',
      );
    });
  });

  describe('codes and refresh tokens', () => {
    const winners = async (attempt: () => Promise<unknown>) =>
      (await Promise.allSettled(Array.from({ length: 6 }, attempt))).filter(({ status }) => status === 'fulfilled');

    test('a code needs its verifier and works once; a second use ends the login', async () => {
      const { redeem } = await kubectl.attempt('bob', USERS.bob);
      await expect(redeem({ pkceCodeVerifier: 'a'.repeat(43) })).rejects.toMatchObject(INVALID_GRANT);
      const tokens = await redeem();
      await expect(redeem()).rejects.toMatchObject(INVALID_GRANT);
      await expect(kubectl.refresh(tokens)).rejects.toMatchObject(INVALID_GRANT);
    });

    test('a code or refresh token sent to all replicas at once never works twice', async () => {
      const { redeem } = await kubectl.attempt('bob', USERS.bob);
      expect((await winners(() => redeem())).length).toBeLessThanOrEqual(1);
      const tokens = await kubectl.login('bob', USERS.bob);
      expect((await winners(() => kubectl.refresh(tokens))).length).toBeLessThanOrEqual(1);
    });

    test('a copy of the cookies brings no second code', async () => {
      const [visitor, copy] = [new Visitor(site.connection), new Visitor(site.connection)];
      const form = await visitor.open((await kubectl.begin()).url);
      const signedIn = await visitor.request(formAction(form), { username: 'bob', password: USERS.bob });
      visitor.cookies.forEach((cookie, key) => copy.cookies.set(key, cookie));
      const resume = new URL(signedIn.headers.get('location')!);
      expect((await visitor.open(resume)).url.searchParams.has('code')).toBe(true);
      expect((await copy.open(resume)).url.searchParams.has('code')).toBe(false);
    });

    test('refresh tokens rotate in one Secret, and an old one ends the login', async () => {
      const first = await kubectl.login('bob', USERS.bob);
      const stored = await storedNames();
      const third = await kubectl.refresh(await kubectl.refresh(first));
      expect((await site.whoIs(third.id_token)).username).toBe('bob');
      expect(await storedNames()).toEqual(stored);
      await expect(kubectl.refresh(first)).rejects.toMatchObject(INVALID_GRANT);
      await expect(kubectl.refresh(third)).rejects.toMatchObject(INVALID_GRANT);
    });

    test('a user can revoke a login, and an administrator can delete it', async () => {
      const own = await kubectl.login('bob', USERS.bob);
      await kubectl.revoke(own);
      await expect(kubectl.refresh(own)).rejects.toMatchObject(INVALID_GRANT);
      const other = await kubectl.login('bob', USERS.bob);
      await site.api.kubectl([
        '-n',
        'hypershift-oauth',
        'delete',
        'secrets',
        '-l',
        'hypershift-constructs.dev/expires',
        '--wait=false',
      ]);
      await expect(kubectl.refresh(other)).rejects.toMatchObject(INVALID_GRANT);
    });

    test.each([
      ['another site', { redirect_uri: 'https://elsewhere.example.test/' }],
      ['another client', { client_id: 'other' }],
    ])('a request for %s ends on an error page', async (_, parameters) => {
      const page = await new Visitor(site.connection).request((await kubectl.begin(parameters)).url);
      expect(page).toMatchObject({ status: 400, alert: expect.stringContaining('cannot be served') });
    });

    test.each([
      ['no PKCE', { code_challenge: '', code_challenge_method: '' }],
      ['plain PKCE', { code_challenge_method: 'plain' }],
      ['a state too long to keep', { state: 's'.repeat(4000) }],
    ])('a request with %s goes back as invalid', async (_, parameters) => {
      const page = await new Visitor(site.connection).open((await kubectl.begin(parameters)).url);
      expect(page.url.searchParams.get('error')).toBe('invalid_request');
    });
  });

  describe('an OpenID provider', () => {
    test('gives names and groups, except those of the system, and is asked at each refresh', async () => {
      const claims = { preferred_username: 'olga', groups: ['sre', 'system:masters'], roles: 'oncall' };
      const tokens = await (await signInOutside('u1', claims)).redeem();
      expect(await site.whoIs(tokens.id_token)).toMatchObject({
        username: 'olga',
        groups: ['sre', 'oncall', 'system:authenticated'],
      });

      outside.accounts.set('u1', { preferred_username: 'renamed', groups: ['audit'] });
      const changed = await kubectl.refresh(tokens);
      expect(changed.claims()).toMatchObject({ preferred_username: 'olga', groups: ['audit'] });

      outside.isDown = true;
      await expect(kubectl.refresh(changed)).rejects.toMatchObject({ cause: { status: 500 } });
      expect((await signInOutside('u1', claims)).status).toBe(503);
      outside.isDown = false;
      const afterOutage = await kubectl.refresh(changed);

      outside.accounts.delete('u1');
      await expect(kubectl.refresh(afterOutage)).rejects.toMatchObject(INVALID_GRANT);
    });

    test('without its refresh token there is none of ours', async () => {
      outside.givesRefreshTokens = false;
      const tokens = await (await signInOutside('u2', { email: 'pat@example.test' })).redeem();
      outside.givesRefreshTokens = true;
      expect(tokens.claims()!.preferred_username).toBe('pat@example.test');
      expect(tokens.refresh_token).toBeUndefined();
    });

    test.each([
      [
        'a name of the password file that was never used',
        { preferred_username: 'carol' },
        'belongs to another account',
      ],
      ['a reserved name', { preferred_username: 'kube:admin' }, 'is reserved'],
      ['an unverified address', { email: 'ceo@example.test', email_verified: false }, 'Verify the address'],
      ['no name', {}, 'lacks the claim preferred_username or email'],
    ])('%s is refused', async (_, claims, alert) => {
      expect(await signInOutside('u3', claims)).toMatchObject({ status: 403, alert: expect.stringContaining(alert) });
    });

    test('a name stays with the first account that used it', async () => {
      await (await signInOutside('u4', { preferred_username: 'sam' })).redeem();
      expect((await signInOutside('u5', { preferred_username: 'sam' })).alert).toMatch('belongs to another account');
    });

    test('its refusal is shown as text', async () => {
      const page = await signInOutside(undefined);
      expect(page.alert).toBe('Company SSO did not sign you in: not <b>assigned</b> to this application');
    });

    test('an answer that this browser did not ask for is refused', async () => {
      const visitor = new Visitor(site.connection);
      const uid = (await visitor.open((await kubectl.begin()).url)).url.pathname.split('/')[3];
      const callback = new URL(`${site.issuers[0]}/oauth2callback/Company%20SSO?code=x&state=${uid}.x`);
      expect((await visitor.open(callback)).alert).toMatch('another browser');
    });
  });

  test("an outside issuer's own tokens are mapped and checked as declared", async () => {
    const direct = await discover(outside.issuer, site.connection, 'direct');
    async function userFor(claims: object) {
      outside.visitor = 'u7';
      outside.accounts.set('u7', { tenant: 'ours', roles: ['sre'], ...claims });
      const { url, redeem } = await direct.begin();
      return site.whoIs((await redeem(await new Visitor(site.connection).open(url))).id_token);
    }
    expect(await waitFor('its keys', () => userFor({}), 60_000)).toMatchObject({
      username: `${outside.issuer}#u7`,
      uid: 'u7',
      groups: ['sre', 'system:authenticated'],
      extra: { 'example.test/tenant': ['ours'] },
    });
    expect(await userFor({ roles: undefined })).toMatchObject({ groups: ['system:authenticated'] });
    expect(await userFor({ tenant: 'theirs' })).toBeUndefined();
    expect(await userFor({ roles: ['banned'] })).toBeUndefined();
    expect(await userFor({ roles: ['system:masters'] })).toBeUndefined();
  });

  browserTests(() => ({ site, kubectl, outside, password: USERS.alice }));

  describe('after a restart', () => {
    test('logins go on with current groups, unless the user is gone or has a new password', async () => {
      const [alice, bob, dave] = await Promise.all(
        ['alice', 'bob', 'dave'].map((name) => kubectl.login(name, USERS[name])),
      );
      const visitor = new Visitor(site.connection);
      const underWay = await kubectl.begin();
      const form = await visitor.open(underWay.url);
      const unredeemed = await kubectl.attempt('alice', USERS.alice);
      for (let index = 0; index < 45; index++) {
        const labels = { 'hypershift-constructs.dev/expires': '1000000000' };
        await site.api.request('POST', SECRETS, { metadata: { name: `expired-${index}`, labels } });
      }

      await site.start({ identityProviders: [staff({ alice: USERS.alice, dave: 'new' }, 'auditors: alice')] }, 1);

      expect((await site.whoIs((await kubectl.refresh(alice)).id_token)).groups).toEqual([
        'auditors',
        'system:authenticated',
      ]);
      await expect(kubectl.refresh(bob)).rejects.toMatchObject(INVALID_GRANT);
      await expect(kubectl.refresh(dave)).rejects.toMatchObject(INVALID_GRANT);
      expect((await unredeemed.redeem()).claims()!.sub).toBe('Staff:alice');
      expect((await underWay.redeem(await visitor.submit(form, 'dave', 'new'))).claims()!.sub).toBe('Staff:dave');
      await waitFor(
        'the sweep',
        async () => !(await storedNames()).some((name) => name.startsWith('expired-')),
        30_000,
      );
    });

    test('tokens made with another key are refused, even under the same issuer name', async () => {
      const ours = await kubectl.login('alice', USERS.alice);
      const other = await discover(site.issuers[0], site.connection);
      await site.start({ identityProviders: [kubeadmin()], signingKeyFile: site.file('other.key', signingKey()) }, 1);
      await expect(other.refresh(ours)).rejects.toMatchObject(INVALID_GRANT);
      const theirs = await other.login('kubeadmin', 'admin-pw');
      // With that server gone, the API server cannot fetch its key and take it for a rotation.
      const [replica] = site.replicas();
      replica.kill('SIGTERM');
      expect(await once(replica, 'exit')).toEqual([0, null]);
      expect(await site.whoIs(theirs.id_token)).toBeUndefined();
      expect((await site.whoIs(ours.id_token)).username).toBe('alice');
    });

    test("the user's own certificate is served for its name alone", async () => {
      const company = await createAuthority('company');
      const own = await issueCertificate(company, { commonName: 'own', usages: ['server'], hosts: [PUBLIC_NAME] });
      const files = { certificateFile: site.file('own.crt', own.cert), keyFile: site.file('own.key', own.key) };
      await site.start({ identityProviders: [staff()], namedCertificates: { [PUBLIC_NAME]: files } }, 1);
      await expect(discover(site.issuers[0], { ...site.connection, ca: company.cert })).resolves.toBeDefined();
      await expect(discover(site.issuers[1], site.connection)).resolves.toBeDefined();
    });

    test('the log names who signed in, and holds no password or token', () => {
      expect(site.log).toMatch(/"user":"alice".*Signed in/);
      for (const secret of [...Object.values(USERS), 'admin-pw', 'nobody', OUTSIDE_CLIENT.secret, 'eyJ']) {
        expect(site.log).not.toContain(secret);
      }
    });
  });
});
