import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { Link } from './link';
import type { Id, Packet } from './packets';
import { HEADER } from './session';

/** Agents give up after 5 s, so this is reached only if one has hung. */
const DIAL_TIMEOUT_MS = 15_000;

/** The agent went away before it answered, so another may be asked. */
export class AgentLostError extends Error {}

interface PendingDial {
  client: Socket;
  onConnected(): void;
  settle(error?: Error): void;
}

/** The server's side of one agent's stream. */
export class ConnectedAgent {
  readonly id: string;
  readonly link: Link;
  /** The destinations that the agent says are its own. */
  readonly hosts: ReadonlySet<string>;
  readonly isDefaultRoute: boolean;
  isDraining = false;
  private readonly dials = new Map<Id, PendingDial>();
  private dialCount = 0;

  constructor(stream: ServerHttp2Stream, headers: IncomingHttpHeaders) {
    const identifiers = new URLSearchParams(String(headers[HEADER.agentIdentifiers] ?? ''));
    this.id = String(headers[HEADER.agentId]);
    this.hosts = new Set(['ipv4', 'ipv6', 'host'].flatMap((kind) => identifiers.getAll(kind)));
    this.isDefaultRoute = /^(1|t|true)$/i.test(identifiers.get('default-route') ?? '');
    this.link = new Link(stream, {
      credit: HEADER.credit in headers,
      closeWith: 'closeRequest',
      onControl: (packet) => this.receive(packet),
    });
    void this.link.closed.then(() => {
      for (const dial of this.dials.values()) dial.settle(new AgentLostError(`agent ${this.id} disconnected`));
    });
  }

  /** Joins `client` to `address`. `onConnected` runs before the first byte from there is written to the client. */
  dial(address: string, client: Socket, onConnected: () => void): Promise<void> {
    const random = String(++this.dialCount);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle(new Error(`agent ${this.id} did not answer`)), DIAL_TIMEOUT_MS);
      const settle = (error?: Error): void => {
        clearTimeout(timer);
        this.dials.delete(random);
        if (error) reject(error);
        else resolve();
      };
      this.dials.set(random, { client, onConnected, settle });
      this.link.send({ kind: 'dialRequest', protocol: 'tcp', address, random });
    });
  }

  private receive(packet: Packet): void {
    if (packet.kind === 'drain') this.isDraining = true;
    if (packet.kind === 'closeDial') this.dials.get(packet.random)?.settle(new Error(`agent ${this.id} gave up`));
    if (packet.kind !== 'dialResponse') return;

    const dial = this.dials.get(packet.random);
    if (packet.error) return dial?.settle(new Error(packet.error));
    if (dial?.client.writable && !dial.client.readableEnded) {
      dial.onConnected();
      this.link.attach(packet.connectId, dial.client);
    } else {
      dial?.client.destroy();
      this.link.send({ kind: 'closeRequest', connectId: packet.connectId });
    }
    dial?.settle();
  }
}

/**
 * The agent to ask for `host`: one that claims it, or else any that offers a default route. `agents` is oldest first.
 * One that is about to stop is the last resort.
 */
export function chooseAgent(agents: Iterable<ConnectedAgent>, host: string): ConnectedAgent | undefined {
  // An agent that reconnects may have left a dead stream behind, so only its newest counts.
  const newest = [...new Map([...agents].filter(({ link }) => link.isOpen).map((one) => [one.id, one])).values()];
  const usable = newest.filter((agent) => agent.hosts.has(host) || agent.isDefaultRoute);
  const rank = (agent: ConnectedAgent): number => (agent.isDraining ? 2 : 0) + (agent.hosts.has(host) ? 0 : 1);
  const best = Math.min(...usable.map(rank));
  const candidates = usable.filter((agent) => rank(agent) === best);
  return candidates[Math.floor(Math.random() * candidates.length)];
}
