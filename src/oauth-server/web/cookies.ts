import type { Context } from 'koa';
import type { Keys } from '../keys';

/** Browsers drop a cookie whose name and value pass 4096 bytes. */
const MAX_VALUE_LENGTH = 4000;

export const AUTHORIZE_PATH = '/oauth/authorize';
export const SIGN_IN_SECONDS = 900;

/** Every step of one sign-in is under this path, so that sign-ins in several tabs keep their cookies apart. */
export const signInPath = (uid: string): string => `${AUTHORIZE_PATH}/${uid}`;

export class CookieTooLarge extends Error {}

/** State that the browser carries from one replica to the next, and can neither read nor change. */
export class SealedCookie<T> {
  constructor(
    private readonly keys: Keys,
    private readonly name: string,
    private readonly path: string,
    private readonly maxAgeSeconds: number,
  ) {}

  static ofSignIn<T>(keys: Keys, name: string, uid: string): SealedCookie<T> {
    return new SealedCookie(keys, `__Secure-${name}`, signInPath(uid), SIGN_IN_SECONDS);
  }

  read(ctx: Context): T | undefined {
    const sealed = ctx.cookies.get(this.name, { signed: false });
    const content = this.keys.open<{ value: T; until: number }>(this.name + this.path, sealed);
    return content && content.until > Date.now() ? content.value : undefined;
  }

  write(ctx: Context, value: T): void {
    const sealed = this.keys.seal(this.name + this.path, { value, until: Date.now() + this.maxAgeSeconds * 1000 });
    if (sealed.length > MAX_VALUE_LENGTH) throw new CookieTooLarge();
    this.set(ctx, sealed);
  }

  clear(ctx: Context): void {
    this.set(ctx, null);
  }

  private set(ctx: Context, value: string | null): void {
    const flags = { httpOnly: true, secure: true, sameSite: 'lax', signed: false, overwrite: true } as const;
    ctx.cookies.set(this.name, value, { ...flags, path: this.path, maxAge: this.maxAgeSeconds * 1000 });
  }
}
