import { hashSync } from 'bcryptjs';
import { RequestOptions } from 'node:https';
import * as client from 'openid-client';
import { fetchWith, httpsRequest } from '../../src/oauth-server/https-request';

export interface Page {
  url: URL;
  status: number;
  headers: Headers;
  html: string;
  /** The text of the page's alert. */
  alert?: string;
}

export const htpasswd = (users: Record<string, string>) =>
  Object.entries(users)
    .map(([name, password]) => `${name}:${hashSync(password, '$2y$04$abcdefghijklmnopqrstuu')}\n`)
    .join('');

const unescape = (html?: string) => html?.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

/** A browser without a renderer: it keeps cookies, and follows redirects until one leaves HTTPS for the client. */
export class Visitor {
  readonly cookies = new Map<string, { host: string; path: string; pair: string }>();

  constructor(private readonly connection: RequestOptions) {}

  async open(url: URL, form?: Record<string, string>): Promise<Page> {
    if (url.protocol !== 'https:') return { url, status: 0, headers: new Headers(), html: '' };
    const page = await this.request(url, form);
    const location = page.headers.get('location');
    return location ? this.open(new URL(location, url)) : page;
  }

  submit(page: Page, username: string, password: string) {
    return this.open(formAction(page), { username, password });
  }

  choose(page: Page, provider: string) {
    const links = [...page.html.matchAll(/href="([^"]*)">Continue with ([^<]*)/g)];
    return this.open(new URL(unescape(links.find(([, , name]) => unescape(name) === provider)![1])!, page.url));
  }

  /** One request, with no redirect followed. */
  async request(url: URL, form?: Record<string, string>): Promise<Page> {
    const sent = [...this.cookies.values()].filter(
      ({ host, path }) => host === url.hostname && url.pathname.startsWith(path),
    );
    const headers = {
      accept: 'text/html',
      cookie: sent.map(({ pair }) => pair).join('; '),
      ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
    };
    const options = { ...this.connection, method: form ? 'POST' : 'GET', headers };
    const response = await httpsRequest(url, options, form && new URLSearchParams(form).toString());
    for (const [, cookie] of response.headers.filter(([name]) => name === 'set-cookie')) {
      const [pair, name, value] = /^([^=]*)=([^;]*)/.exec(cookie)!;
      const path = /; path=([^;]*)/.exec(cookie)![1];
      const key = [url.hostname, path, name].join(' ');
      if (value) this.cookies.set(key, { host: url.hostname, path, pair });
      else this.cookies.delete(key);
    }
    const alert = unescape(/<p role="alert">([^<]*)/.exec(response.body)?.[1]);
    return { url, status: response.status, headers: new Headers(response.headers), html: response.body, alert };
  }
}

export function formAction(page: Page) {
  const action = /<form method="post" action="([^"]*)"/.exec(page.html);
  if (!action) throw new Error(`There is no form at ${page.url}: ${page.status} ${page.alert ?? page.html}`);
  return new URL(unescape(action[1])!, page.url);
}

/** A standard OpenID client, set up as a kubectl plugin would be. */
export async function discover(issuer: string, connection: RequestOptions, clientId = 'kubectl') {
  const configuration = await client.discovery(new URL(issuer), clientId, undefined, client.None(), {
    [client.customFetch]: fetchWith(connection),
    execute: [client.enableNonRepudiationChecks],
  });

  async function begin(parameters: Record<string, string> = {}) {
    const [pkceCodeVerifier, state, nonce] = [
      client.randomPKCECodeVerifier(),
      client.randomState(),
      client.randomNonce(),
    ];
    const url = client.buildAuthorizationUrl(configuration, {
      redirect_uri: 'http://localhost:8000/',
      scope: 'openid',
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(pkceCodeVerifier),
      code_challenge_method: 'S256',
      ...parameters,
    });
    function redeem(page: Pick<Page, 'url' | 'alert'>, checks = {}) {
      if (page.url.protocol !== 'http:') throw new Error(`The sign-in stopped at ${page.url}: ${page.alert}`);
      const expected = { pkceCodeVerifier, expectedState: state, expectedNonce: nonce, ...checks };
      return client.authorizationCodeGrant(configuration, page.url, expected);
    }
    return { url, redeem };
  }

  /** Fills in the form, of `provider` if given, and stops short of redeeming the code. */
  async function attempt(
    username: string,
    password: string,
    { visitor = new Visitor(connection), provider = '' } = {},
  ) {
    const { url, redeem } = await begin();
    const first = await visitor.open(url);
    const page = await visitor.submit(provider ? await visitor.choose(first, provider) : first, username, password);
    return { ...page, redeem: (checks = {}) => redeem(page, checks) };
  }

  return {
    configuration,
    begin,
    attempt,
    login: async (...args: Parameters<typeof attempt>) => (await attempt(...args)).redeem(),
    refresh: (tokens: { refresh_token?: string }) => client.refreshTokenGrant(configuration, tokens.refresh_token!),
    revoke: (tokens: { refresh_token?: string }) => client.tokenRevocation(configuration, tokens.refresh_token!),
  };
}

export type OidcClient = Awaited<ReturnType<typeof discover>>;
