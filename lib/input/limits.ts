/** Input beyond these is refused before it can use much time or memory. */
export const LIMITS = {
  /** Of one file. */
  bytes: 16 * 1024 * 1024,
  /** Maps and lists inside each other. */
  depth: 64,
  /** Values that aliases and merge keys repeat, in one file. */
  aliasedValues: 1_000_000,
} as const;
