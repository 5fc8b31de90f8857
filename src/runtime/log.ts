import pino from 'pino';

/** JSON lines on standard output. Silent until `runProgram` sets the level, so that code under test says nothing. */
export const log = pino(
  {
    level: 'silent',
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  // Written in the background, a last line could overtake the one before it.
  pino.destination({ sync: true }),
);

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
