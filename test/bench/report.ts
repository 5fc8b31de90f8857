import { readFileSync } from 'node:fs';

/** One figure, beside its baseline and its target. */
export interface Result {
  what: string;
  measured: string;
  target: string;
  met: boolean;
}

export function ratio(what: string, value: number, baseline: number, unit: string, limit: number): Result {
  const measured = `${value.toFixed(1)} ${unit} against ${baseline.toFixed(1)} ${unit}: ${(value / baseline).toFixed(2)} times`;
  return { what, measured, target: `at most ${limit} times`, met: value / baseline <= limit };
}

export function atMost(what: string, value: number, unit: string, limit: number): Result {
  return { what, measured: `${Math.round(value)} ${unit}`, target: `at most ${limit}`, met: value <= limit };
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function seconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A line of /proc/PID/status, such as VmHWM, in MiB. */
export function memoryOf(pid: number, field: string) {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}
