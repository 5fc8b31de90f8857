import { once } from 'node:events';
import { get } from 'node:https';
import { connect, type Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServiceName } from '../../lib/api/services';
import type { HeldCluster } from '../contracts/waker';
import type { Admitted } from './admission';

export interface Limits {
  /** For a client to say what it wants. */
  readonly helloMs: number;
  readonly holdMs: number;
  /** client-go gives up for good on a handshake after ten seconds, but repeats a read whose connection is closed. */
  readonly goHoldMs: number;
  readonly heldForCluster: number;
  readonly heldInAll: number;
}

interface Held extends Admitted {
  /** What the client has sent. A socket that is not read would not notice it hanging up. */
  readonly sent: PassThrough;
  readonly timer: NodeJS.Timeout;
}

const POLL_MS = 100;
const DIAL_MS = 1000;
/** An Event may be lost, or expire. */
const ASK_AGAIN_MS = 2000;
/** Through the waker, the control plane's own requests look like a user's, and would keep the cluster awake. */
const INTERNAL_LIFETIME_MS = 30_000;

/** No credential is sent, and the answer decides only when a connection is passed on. */
const isReady = (host: string, port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const options = { host, port, path: '/readyz', ca: [], rejectUnauthorized: false, agent: false };
    get({ ...options, signal: AbortSignal.timeout(DIAL_MS) }, (response) =>
      resolve(response.resume().statusCode === 200),
    ).on('error', () => resolve(false));
  });

/** The pods that can answer now, by service. */
async function servingPods({ pods }: HeldCluster): Promise<Partial<Record<ServiceName, readonly string[]>>> {
  const { APIServer: api, OAuthServer: oauth, Ignition: ignition } = pods;
  // The kubelet's probe and the EndpointSlice would take a second more to say so.
  const answers = await Promise.all(
    api?.starting.map(async (host) => ((await isReady(host, api.port)) ? host : [])) ?? [],
  );
  // An API server refuses logins until it has heard from the OAuth server.
  const knowsLogins = !oauth || oauth.ready.length > 0;
  return {
    APIServer: knowsLogins ? [...(api?.ready ?? []), ...answers.flat()] : [],
    OAuthServer: oauth?.ready,
    Ignition: ignition?.ready,
  };
}

/** The connections that wait for one cluster. */
export class HeldConnections {
  private readonly held = new Map<Socket, Held>();
  private isPolling = false;
  private asked?: { sleep: string; at: number };

  constructor(
    private readonly cluster: () => HeldCluster,
    private readonly wake: (sleep: string) => void,
    private readonly limits: Limits,
  ) {}

  get size(): number {
    return this.held.size;
  }

  add(socket: Socket, admitted: Admitted): void {
    const { holdMs, goHoldMs } = this.limits;
    const retries = admitted.isGoClient && admitted.route.service === 'APIServer';
    const timer = setTimeout(() => socket.resetAndDestroy(), retries ? goHoldMs : holdMs);
    this.held.set(socket, { ...admitted, timer, sent: socket.pipe(new PassThrough()) });
    socket.once('close', () => this.release(socket));
    if (!this.isPolling) void this.poll();
  }

  close(): void {
    for (const socket of this.held.keys()) socket.destroy();
  }

  private release(socket: Socket): void {
    clearTimeout(this.held.get(socket)?.timer);
    this.held.delete(socket);
  }

  private async poll(): Promise<void> {
    this.isPolling = true;
    while (this.held.size > 0) {
      const cluster = this.cluster();
      if (cluster.sleep) this.askToWake(cluster.sleep);
      await this.passOn(cluster);
      await sleep(POLL_MS);
    }
    this.isPolling = false;
  }

  private askToWake(sleep: string): void {
    const hasClient = [...this.held.values()].some(({ route }) => !route.isInternal);
    if (!hasClient || (this.asked?.sleep === sleep && Date.now() - this.asked.at < ASK_AGAIN_MS)) return;
    this.asked = { sleep, at: Date.now() };
    this.wake(sleep);
  }

  private async passOn(cluster: HeldCluster): Promise<void> {
    const serving = await servingPods(cluster);
    await Promise.all(
      [...this.held].map(async ([socket, admitted], index) => {
        const { service } = admitted.route;
        const [hosts = [], port] = [serving[service], cluster.pods[service]?.port];
        const host = hosts[index % hosts.length];
        // While the cluster goes to sleep, its last pods are only for the control plane itself.
        if (cluster.sleep && !admitted.route.isInternal) return;
        if (host && port) await this.splice(socket, admitted, connect({ host, port, noDelay: true }));
        // Nothing will come, and a request that hangs would hold up its program's exit.
        else if (cluster.sleep) socket.destroy();
      }),
    );
  }

  /** If the pod does not answer, the client stays held. */
  private async splice(client: Socket, { header, route, sent }: Held, pod: Socket): Promise<void> {
    try {
      await once(pod, 'connect', { signal: AbortSignal.timeout(DIAL_MS) });
    } catch {
      return void pod.destroy();
    }
    if (client.destroyed) return void pod.destroy();
    this.release(client);
    pod.write(header);
    const close = (): void => [client, pod].forEach((socket) => socket.destroy());
    if (route.isInternal) setTimeout(close, INTERNAL_LIFETIME_MS).unref();
    client.once('error', close);
    Promise.all([pipeline(sent, pod), pipeline(pod, client)]).then(close, close);
  }
}
