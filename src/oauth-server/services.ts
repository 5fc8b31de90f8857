import type { GuessLimiter } from './guess-limiter';
import type { IdentityProvider } from './identity/identity';
import type { Keys } from './keys';
import type { Logins } from './store/logins';
import type { Usernames } from './store/usernames';

/** What the issuers of one server share. */
export interface Services {
  readonly clusterName: string;
  readonly keys: Keys;
  readonly providers: readonly IdentityProvider[];
  readonly logins: Logins;
  readonly usernames: Usernames;
  readonly limiter: GuessLimiter;
}
