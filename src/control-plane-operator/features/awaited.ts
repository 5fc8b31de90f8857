import { Waiting } from '../framework';

/** The value, or `Waiting` while there is none. */
export function awaited<T>(what: string, value: T | undefined): T {
  if (value === undefined) throw new Waiting(`waiting for ${what}`);
  return value;
}
