import type { z } from 'zod';
import { ipv4Cidr } from './arguments';

/** The schema of an IPv4 range with a prefix of at most this length. */
export function rangeArg(longestPrefix: number): z.ZodType<string> {
  return ipv4Cidr.refine(
    (cidr) => !(Number(cidr.split('/')[1]) > longestPrefix),
    `must be /${longestPrefix} or larger`,
  );
}
