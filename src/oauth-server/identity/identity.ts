/** Who signed in. */
export interface Identity {
  readonly provider: string;
  /** The provider's lasting ID for the account. */
  readonly subject: string;
  readonly username: string;
  readonly groups: readonly string[];
  /** What the provider needs to vouch for the account again. Without it, the login cannot be refreshed. */
  readonly proof?: string;
}

interface Provider {
  readonly name: string;
  readonly sharesUsernames: boolean;
  /** The identity as it is now, or `undefined` if its access has ended. Rejects if the provider cannot tell. */
  recheck(identity: Identity): Promise<Identity | undefined>;
}

export interface PasswordProvider extends Provider {
  readonly kind: 'password';
  has(username: string): boolean;
  authenticate(username: string, password: string): Promise<Identity | undefined>;
}

/** What the browser keeps while it is away at another provider. */
export interface Departure {
  readonly redirectUri: string;
  readonly state: string;
  readonly nonce: string;
  readonly codeVerifier: string;
}

export interface RedirectProvider extends Provider {
  readonly kind: 'redirect';
  authorizationUrl(departure: Departure): Promise<URL>;
  authenticate(departure: Departure, query: string): Promise<Identity>;
}

export type IdentityProvider = PasswordProvider | RedirectProvider;

/** A sign-in that is turned down. The message is for the user. */
export class Refusal extends Error {}

export const accountIdOf = ({ provider, subject }: Identity): string => `${provider}:${subject}`;

/** Names that carry rights of their own in Kubernetes, or that would mislead in a log. */
export const isReserved = (name: string): boolean => /^(system|kube):|\p{Cc}/u.test(name);
