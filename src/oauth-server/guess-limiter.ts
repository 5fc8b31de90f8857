export const FREE_GUESSES = 5;
export const GUESS_INTERVAL_MS = 60_000;
/** How many checks of passwords from unknown browsers may be under way or waiting. */
export const MAX_PENDING = 16;

export type Attempt<T> =
  | { readonly outcome: 'checked'; readonly result: T | undefined }
  | { readonly outcome: 'limited'; readonly retryAfterSeconds: number }
  | { readonly outcome: 'busy' };

/**
 * Limits wrong passwords by account, since behind a TCP router all clients have one address. Browsers that have signed
 * in to an account before have a second budget and skip the queue, so guessing by others cannot lock them out.
 */
export class GuessLimiter {
  /** For each budget, when it will be whole again. The queue bounds how fast this grows, and time empties it. */
  private readonly wholeAt = new Map<string, number>();
  private queue: Promise<unknown> = Promise.resolve();
  private pending = 0;

  constructor(private readonly now: () => number = () => performance.now()) {}

  get size(): number {
    return this.wholeAt.size;
  }

  /** Runs `check`, which resolves to `undefined` for a wrong password, if the budget allows. */
  async attempt<T>(
    { account, knownBrowser }: { account: string; knownBrowser: boolean },
    check: () => Promise<T | undefined>,
  ): Promise<Attempt<T>> {
    const budget = `${knownBrowser ? 'known' : 'unknown'} ${account}`;
    const waitMs = this.debtMs(budget) - (FREE_GUESSES - 1) * GUESS_INTERVAL_MS;
    if (waitMs > 0) return { outcome: 'limited', retryAfterSeconds: Math.ceil(waitMs / 1000) };
    if (!knownBrowser && this.pending >= MAX_PENDING) return { outcome: 'busy' };

    // Charged first and refunded later, so that guesses sent at once count too.
    this.charge(budget, GUESS_INTERVAL_MS);
    const result = await (knownBrowser ? check() : this.inTurn(check));
    if (result !== undefined) this.charge(budget, -GUESS_INTERVAL_MS);
    return { outcome: 'checked', result };
  }

  private debtMs(budget: string): number {
    return Math.max((this.wholeAt.get(budget) ?? 0) - this.now(), 0);
  }

  private charge(budget: string, ms: number): void {
    const wholeAt = this.now() + this.debtMs(budget) + ms;
    // Setting it anew keeps the map in order of last use, so the stale entries are at the front.
    this.wholeAt.delete(budget);
    this.wholeAt.set(budget, wholeAt);
    for (const key of this.wholeAt.keys()) {
      if (this.debtMs(key) > 0) break;
      this.wholeAt.delete(key);
    }
  }

  private inTurn<T>(check: () => Promise<T>): Promise<T> {
    this.pending++;
    const turn = this.queue.then(check).finally(() => this.pending--);
    this.queue = turn.catch(() => undefined);
    return turn;
  }
}
