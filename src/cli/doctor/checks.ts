export type HopName =
  'conditions' | 'load balancer' | 'node port' | 'route' | 'dns' | 'router' | 'pods' | 'tcp' | 'tls' | 'health';

export interface Check {
  readonly hop: HopName;
  /** `skipped` could not be checked from here, and is no pass. */
  readonly result: 'ok' | 'broken' | 'skipped';
  readonly detail: string;
  readonly cure?: string;
}

export const ok = (hop: HopName, detail: string): Check => ({ hop, result: 'ok', detail });
export const skipped = (hop: HopName, detail: string): Check => ({ hop, result: 'skipped', detail });
export const broken = (hop: HopName, detail: string, cure: string): Check => ({ hop, result: 'broken', detail, cure });

export const isBroken = ({ result }: Check): boolean => result === 'broken';
