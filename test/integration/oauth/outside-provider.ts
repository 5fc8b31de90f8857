import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import Provider from 'oidc-provider';

export const OUTSIDE_CLIENT = { id: 'hosted-cluster', secret: 'an odd+secret/&=%' };

/** A company's OpenID provider. Whoever `visitor` names is signed in without a question. */
export async function startOutsideProvider(port: number, tls: { cert: string; key: string }, redirectUris: string[]) {
  const issuer = `https://127.0.0.1:${port}`;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const outside = {
    issuer,
    accounts: new Map<string, object>(),
    visitor: undefined as string | undefined,
    givesRefreshTokens: true,
    isDown: false,
    stop: () => server.close().closeAllConnections(),
  };
  const common = {
    id_token_signed_response_alg: 'ES256',
    grant_types: ['authorization_code', 'refresh_token'],
  } as const;
  const provider = new Provider(issuer, {
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    clients: [
      { ...common, client_id: OUTSIDE_CLIENT.id, client_secret: OUTSIDE_CLIENT.secret, redirect_uris: redirectUris },
      { ...common, client_id: 'direct', token_endpoint_auth_method: 'none', redirect_uris: ['http://localhost:8000/'] },
    ],
    // What `profile` brings is told only by the userinfo endpoint.
    claims: {
      openid: ['sub', 'email', 'email_verified', 'roles', 'tenant'],
      profile: ['preferred_username', 'groups'],
    },
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600, RefreshToken: 600 },
    issueRefreshToken: () => outside.givesRefreshTokens,
    rotateRefreshToken: true,
    findAccount: (_, sub) =>
      outside.accounts.has(sub) ? { accountId: sub, claims: () => ({ sub, ...outside.accounts.get(sub) }) } : undefined,
  });
  provider.use(async (ctx, next) => {
    if (outside.isDown) return void (ctx.status = 503);
    if (!ctx.path.startsWith('/interaction/')) return next();
    const accountId = outside.visitor;
    const { params } = await provider.interactionDetails(ctx.req, ctx.res);
    const grant = new provider.Grant({ accountId, clientId: params.client_id as string });
    grant.addOIDCScope(params.scope as string);
    const result = accountId
      ? { login: { accountId }, consent: { grantId: await grant.save() } }
      : { error: 'access_denied', error_description: 'not <b>assigned</b> to this application' };
    ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, result));
  });
  const server = createServer(tls, provider.callback()).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return outside;
}
