const WORDS: ReadonlyMap<string, boolean | null> = new Map([
  ...'y Y yes Yes YES on On ON true True TRUE'.split(' ').map((word) => [word, true] as const),
  ...'n N no No NO off Off OFF false False FALSE'.split(' ').map((word) => [word, false] as const),
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
]);

const INTEGER = /^([-+]?)(0[xX][0-9a-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|\d+)$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;

/** Reads an unquoted scalar as kubectl does, which is YAML 1.1 with no times: `no` is false and `010` is eight. */
export function plainScalar(text: string): string | number | boolean | null {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const [, sign, integer] = INTEGER.exec(digits) ?? [];
  if (integer) return Number(integer.replace(/^0(?=[0-7]+$)/, '0o')) * (sign === '-' ? -1 : 1);
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}
