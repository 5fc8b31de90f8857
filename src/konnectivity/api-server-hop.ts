import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Logger } from 'pino';
import type { Address } from './address';
import { type CredentialFiles, dialServer } from './credentials';
import { DEFAULT_KEEPALIVE } from './session';

/** The ALPN name under which the Konnectivity endpoint passes a connection on to its API server. */
export const API_SERVER_PROTOCOL = 'hsc-kube-apiserver';

const CONNECT_TIMEOUT_MS = 10_000;

export interface HopOptions {
  /** The API server's advertised address, which every node holds on its loopback interface. */
  listen: Address;
  /** The published API server or, with `credentials`, the published Konnectivity endpoint. */
  target: Address;
  credentials?: CredentialFiles;
  log: Logger;
}

/**
 * Serves `kubernetes.default` on a node. Pods dial it by IP, so their TLS handshake names nothing that a router knows.
 * Where there is a router, the connection therefore travels inside a second one that names the Konnectivity endpoint.
 * Either way, the pod's own TLS session ends at the API server.
 */
export async function startHop({ listen, target, credentials, log }: HopOptions): Promise<{
  port: number;
  close(): void;
}> {
  const server = createServer((pod) => {
    try {
      if (credentials) splice(pod, dialServer(target, credentials, API_SERVER_PROTOCOL), 'secureConnect', log);
      else splice(pod, connect(target), 'connect', log);
    } catch (error) {
      // A renewal can fall between the reading of the certificate and of its key.
      log.warn({ reason: (error as Error).message }, 'cannot use the certificate');
      pod.destroy();
    }
  });
  await once(server.listen(listen), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}

/** Joins an accepted socket to one that is connecting. TCP keepalives hold an idle watch open through private links. */
export function splice(accepted: Socket, dialled: Socket, connected: 'connect' | 'secureConnect', log: Logger): void {
  const timer = setTimeout(() => dialled.destroy(new Error('timed out')), CONNECT_TIMEOUT_MS);
  const report = (error: Error): void => log.warn({ reason: error.message }, 'cannot reach the API server');
  dialled.once('error', report).once('close', () => clearTimeout(timer));
  dialled.once(connected, () => {
    clearTimeout(timer);
    dialled.off('error', report);
    for (const socket of [accepted, dialled]) socket.setNoDelay().setKeepAlive(true, DEFAULT_KEEPALIVE.intervalMs);
    accepted.pipe(dialled).pipe(accepted);
  });
  follow(accepted, dialled);
  follow(dialled, accepted);
}

function follow(leader: Socket, follower: Socket): void {
  leader.on('error', () => follower.destroy());
  leader.on('close', () => follower.destroySoon());
}
