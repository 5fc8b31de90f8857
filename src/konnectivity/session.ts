import type { Http2Session, SessionOptions } from 'node:http2';

/** The gRPC method that an agent calls, once for each server. */
export const CONNECT_PATH = '/AgentService/Connect';
export const GRPC_CONTENT_TYPE = 'application/grpc';

/** gRPC metadata, in the lower case that HTTP/2 uses. */
export const HEADER = {
  agentId: 'agentid',
  agentIdentifiers: 'agentidentifiers',
  serverId: 'serverid',
  serverCount: 'servercount',
  /** Both ends send this if they understand credit packets. */
  credit: 'hsc-credit',
} as const;

export interface Keepalive {
  intervalMs: number;
  timeoutMs: number;
}

/**
 * Private links drop a connection that idles for four to six minutes, and upstream's server hangs up on an agent that
 * pings more often than every 30 s.
 */
export const DEFAULT_KEEPALIVE: Keepalive = { intervalMs: 40_000, timeoutMs: 20_000 };

/** HTTP/2's default of 64 KiB would hold a tunnel with a 50 ms round trip to 1.3 MB/s. */
const WINDOW_BYTES = 2 << 20;

export const SESSION_OPTIONS: SessionOptions = { settings: { initialWindowSize: WINDOW_BYTES }, maxSessionMemory: 64 };

/** Opens a connected session's window, and pings its peer. A peer that goes silent is dropped. */
export function superviseSession(session: Http2Session, { intervalMs, timeoutMs }: Keepalive): void {
  session.setLocalWindowSize(WINDOW_BYTES);
  let timer = setTimeout(ping, intervalMs);
  session.once('close', () => clearTimeout(timer));

  function ping(): void {
    if (session.destroyed) return;
    timer = setTimeout(() => session.destroy(new Error(`no answer to a keepalive in ${timeoutMs} ms`)), timeoutMs);
    session.ping((error) => {
      if (error) return;
      clearTimeout(timer);
      timer = setTimeout(ping, intervalMs);
    });
  }
}
