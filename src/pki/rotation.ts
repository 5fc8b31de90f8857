import type { Authority } from './authority';
import { createAuthority, crossSign } from './certificates';
import { certificatesIn, expiryOf } from './inspect';

/** First step: a new CA is trusted, and signs nothing yet. */
export async function introduceNext(authority: Authority, name: string, generation: number): Promise<Authority> {
  return { ...authority, next: await createAuthority(name), generation };
}

/** Second step: the new CA signs, and the old key is dropped. With a bridge, the old CA first vouches for the new. */
export async function promoteNext({ next, ...authority }: Authority, bridged: boolean): Promise<Authority> {
  if (!next) return authority;
  const all = bridged ? [await crossSign(authority.signer, next.cert), ...certificatesIn(authority.bridges)] : [];
  const bridges = all.filter((cert) => expiryOf(cert) > Date.now()).join('') || undefined;
  return { ...authority, signer: next, previous: authority.signer.cert, bridges };
}

/** Last step: what the old CA signed is no longer accepted. */
export function dropPrevious({ previous, ...authority }: Authority): Authority {
  return authority;
}
