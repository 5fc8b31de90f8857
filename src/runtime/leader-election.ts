import { hostname } from 'node:os';
import { pathOf, type KubeClient } from './client';
import { Lease } from './kinds';
import { log, messageOf } from './log';
import { leader } from './metrics';
import { queuesIdle } from './queue';
import { aborted, sleep } from './timing';

export interface ElectionOptions {
  name: string;
  namespace: string;
  signal: AbortSignal;
  /** A restarted container takes its own lease back at once. @default the pod's name */
  identity?: string;
  /** How long others wait for a silent leader. It renews four times as often. @default 20 */
  leaseSeconds?: number;
}

const microTime = (): string => new Date().toISOString().replace('Z', '000Z');

/**
 * Waits for the lease, calls `start`, and holds the lease until the signal aborts. Then it lets running reconciles
 * finish and hands the lease over. It rejects as soon as the lease may be lost, and the process must then exit.
 */
export async function runAsLeader(
  client: KubeClient,
  options: ElectionOptions,
  start: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const election = new Election(client, options);
  if (!(await election.acquire())) return;
  log.info({ lease: options.name }, 'leading');
  leader.set(1);
  const work = new AbortController();
  const renewal = new AbortController();
  const holding = election.hold(renewal.signal);
  try {
    const stopped = aborted(options.signal);
    await Promise.race([holding, stopped, start(work.signal).then(() => stopped)]);
    work.abort();
    await Promise.race([holding, queuesIdle()]);
  } finally {
    work.abort();
    renewal.abort();
    leader.set(0);
  }
  await holding;
  await election.release();
}

class Election {
  private readonly identity: string;
  private readonly leaseMs: number;
  private lease: Lease | undefined;
  private seen = { version: '', at: 0 };
  private renewedAt = 0;

  constructor(
    private readonly client: KubeClient,
    private readonly options: ElectionOptions,
  ) {
    this.identity = options.identity ?? hostname();
    this.leaseMs = (options.leaseSeconds ?? 20) * 1000;
  }

  async acquire(): Promise<boolean> {
    while (!this.options.signal.aborted) {
      if (await this.attempt()) return true;
      await sleep(Math.min(2000, this.leaseMs / 4), this.options.signal);
    }
    return false;
  }

  async hold(until: AbortSignal): Promise<void> {
    for (let renewed = true; !until.aborted;) {
      await sleep(this.leaseMs / (renewed ? 4 : 20), until);
      if (until.aborted) return;
      // Giving up early leaves time to stop before anyone else may start.
      const leftMs = Math.floor(this.renewedAt + this.leaseMs * 0.8 - performance.now());
      if (leftMs <= 0 || this.lease?.spec?.holderIdentity !== this.identity) {
        throw new Error(`Lost the lease ${this.options.namespace}/${this.options.name}.`);
      }
      renewed = await this.attempt(AbortSignal.timeout(leftMs));
    }
  }

  async release(): Promise<void> {
    if (this.lease?.spec?.holderIdentity !== this.identity) return;
    await this.client
      .replace({ ...this.lease, spec: { ...this.lease.spec, holderIdentity: '' } })
      .catch((error: unknown) => log.warn({ error: messageOf(error) }, 'could not hand the lease over'));
  }

  private async attempt(signal?: AbortSignal): Promise<boolean> {
    const startedAt = performance.now();
    const claim = this.claim().catch((error: unknown) => {
      log.warn({ lease: this.options.name, error: messageOf(error) }, 'could not write the lease');
      return false;
    });
    const claimed = await Promise.race([claim, ...(signal ? [aborted(signal).then(() => false)] : [])]);
    if (claimed) this.renewedAt = startedAt;
    return claimed;
  }

  private async claim(): Promise<boolean> {
    const { name, namespace } = this.options;
    const lease = (this.lease = await this.client.get(Lease, { name, namespace }));
    const ours = lease?.spec?.holderIdentity === this.identity;
    if (lease?.spec?.holderIdentity && !ours && !this.expired(lease)) return false;
    const spec = {
      holderIdentity: this.identity,
      leaseDurationSeconds: Math.ceil(this.leaseMs / 1000),
      acquireTime: ours ? lease.spec?.acquireTime : microTime(),
      renewTime: microTime(),
    };
    const body = { ...Lease.type, metadata: lease?.metadata ?? { name, namespace }, spec };
    const [method, path] = lease ? ['PUT', pathOf(Lease, body.metadata)] : ['POST', pathOf(Lease, { namespace })];
    this.lease = await this.client.request<Lease>(method, path, { body });
    return true;
  }

  // Judged by how long this process has seen the lease unchanged, since clocks differ between nodes.
  private expired({ metadata, spec }: Lease): boolean {
    const version = metadata.resourceVersion ?? '';
    if (version !== this.seen.version) this.seen = { version, at: performance.now() };
    return performance.now() - this.seen.at > (spec?.leaseDurationSeconds ?? 0) * 1000;
  }
}
