export type HopName =
  'conditions' | 'loadBalancer' | 'nodePort' | 'route' | 'dns' | 'router' | 'pods' | 'tcp' | 'tls' | 'health';

/** In words, such as `load balancer`. */
export const hopLabel = (hop: HopName): string => hop.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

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
