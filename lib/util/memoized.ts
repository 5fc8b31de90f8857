const LIMIT = 200;

/** Remembers the latest results of a pure function. Callers share them, and must not change them. */
export function memoized<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (results.size > LIMIT) results.clear();
    if (!results.has(text)) results.set(text, compute(text));
    return results.get(text) as T;
  };
}
