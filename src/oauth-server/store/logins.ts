import { randomBytes } from 'node:crypto';
import type { AdapterPayload } from 'oidc-provider';
import { epochSeconds } from '../clock';
import type { Identity } from '../identity/identity';
import { type Keys, sha256 } from '../keys';
import type { Records, StoredRecord } from './records';

export type TokenKind = 'AuthorizationCode' | 'RefreshToken';

interface IssuedToken {
  readonly digest: string;
  readonly payload: AdapterPayload;
  readonly consumed?: boolean;
}

/** One sign-in, with its code and the newest of its refresh tokens. */
export interface Login extends Partial<Record<TokenKind, IssuedToken>> {
  readonly identity: Identity;
  readonly expiresAt: number;
}

const recordName = (id: string): string => `login-${id}`;

/**
 * Keeps each login in one sealed record, however often it is refreshed. A token is its login's ID, sealed: so a
 * forged one is refused without a look-up, and a genuine one that is not the newest is known to have been used.
 */
export class Logins {
  constructor(
    private readonly records: Records,
    private readonly keys: Keys,
    private readonly maxAgeSeconds: number,
  ) {}

  /** Resolves to the new login's ID. */
  async begin(identity: Identity): Promise<string> {
    const id = randomBytes(16).toString('hex');
    const login = { identity, expiresAt: epochSeconds() + this.maxAgeSeconds };
    await this.records.update(recordName(id), () => this.seal(id, login));
    return id;
  }

  async find(id: string): Promise<Login | undefined> {
    return this.open(id, await this.records.get(recordName(id)));
  }

  async end(id: string): Promise<void> {
    await this.records.remove(recordName(id));
  }

  async setIdentity(id: string, identity: Identity): Promise<void> {
    await this.change(id, (login) => ({ ...login, identity }));
  }

  mintToken(kind: TokenKind, id: string): string {
    return this.keys.seal(kind, id);
  }

  /** Resolves to false if the login has ended, or has had its one code. */
  saveToken(kind: TokenKind, token: string, { jti: _token, ...payload }: AdapterPayload): Promise<boolean> {
    return this.change(this.keys.open(kind, token), (login) =>
      kind === 'AuthorizationCode' && login[kind]
        ? undefined
        : { ...login, [kind]: { digest: sha256(token), payload } },
    );
  }

  async findToken(kind: TokenKind, token: string): Promise<AdapterPayload | undefined> {
    const id = this.keys.open<string>(kind, token);
    const issued = id === undefined ? undefined : (await this.find(id))?.[kind];
    return issued && { ...issued.payload, jti: token, consumed: !isUsable(issued, token) };
  }

  /** Resolves to true for exactly one caller, across all replicas. */
  consumeToken(kind: TokenKind, token: string): Promise<boolean> {
    return this.change(this.keys.open(kind, token), (login) =>
      isUsable(login[kind], token) ? { ...login, [kind]: { ...login[kind], consumed: true } } : undefined,
    );
  }

  private async change(id: string | undefined, change: (login: Login) => Login | undefined): Promise<boolean> {
    if (id === undefined) return false;
    return this.records.update(recordName(id), (record) => {
      const current = this.open(id, record);
      const next = current && change(current);
      return next && this.seal(id, next);
    });
  }

  private seal(id: string, login: Login): StoredRecord {
    const value = this.keys.seal(recordName(id), login);
    return { username: login.identity.username, expiresAt: login.expiresAt, value };
  }

  private open(id: string, record?: StoredRecord): Login | undefined {
    const login = this.keys.open<Login>(recordName(id), record?.value);
    return login && login.expiresAt > epochSeconds() ? login : undefined;
  }
}

function isUsable(issued: IssuedToken | undefined, token: string): boolean {
  return issued?.digest === sha256(token) && !issued.consumed;
}
