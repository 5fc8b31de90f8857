import { type Identity, type IdentityProvider, Refusal } from '../identity/identity';
import { sha256 } from '../keys';
import type { Records } from './records';

type Holder = Pick<Identity, 'provider' | 'subject'>;

/**
 * Gives a name to the first account that signs in with it. RBAC goes by name, and at many providers people choose
 * their own, so otherwise anyone could take the rights of anyone else.
 */
export class Usernames {
  constructor(
    private readonly records: Records,
    private readonly providers: readonly IdentityProvider[],
  ) {}

  async claim({ username, provider, subject }: Identity, source: IdentityProvider): Promise<void> {
    const taken = new Refusal(
      `The name "${username}" belongs to another account on this cluster. An administrator can release it.`,
    );
    // A password file holds its names from the start, not from each user's first visit.
    const listed = source.kind === 'redirect' && this.providers.some((p) => p.kind === 'password' && p.has(username));
    if (listed && !source.sharesUsernames) throw taken;

    await this.records.update(`user-${sha256(username)}`, (record) => {
      const holders = record ? (JSON.parse(record.value) as Holder[]) : [];
      const ofThisProvider = holders.find((holder) => holder.provider === provider);
      if (ofThisProvider?.subject === subject) return undefined;
      if (ofThisProvider || (holders.length > 0 && !source.sharesUsernames)) throw taken;
      return { username, value: JSON.stringify([...holders, { provider, subject }]) };
    });
  }
}
