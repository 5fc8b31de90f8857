import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { AddressInfo, connect, createServer, Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAuthority, issueCertificate } from '../../../src/pki';

/** What a test has started, stopped in reverse order. */
export class Scope {
  readonly folder = mkdtempSync(join(tmpdir(), 'hsc-tunnel-'));
  private readonly steps: (() => unknown)[] = [() => rmSync(this.folder, { recursive: true })];

  defer(step: () => unknown) {
    this.steps.unshift(step);
  }

  async close() {
    for (const step of this.steps) await step();
  }

  /** Listens on a free loopback port. */
  async listen(server: Server) {
    const sockets = new Set<Socket>();
    server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
    this.defer(() => server.close() && sockets.forEach((socket) => socket.destroy()));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  }

  /** A TCP server, as `host:port`. */
  async serve(onConnection: (socket: Socket) => void) {
    return `127.0.0.1:${await this.listen(createServer(onConnection))}`;
  }

  /** A CA, with the files of a server on loopback and of a client. */
  async credentials(name = 'ca') {
    const write = (file: string, text: string) => {
      writeFileSync(join(this.folder, `${name}-${file}`), text);
      return join(this.folder, `${name}-${file}`);
    };
    const authority = await createAuthority(name);
    const leaf = async (usage: 'server' | 'client', hosts?: string[]) => {
      const { cert, key } = await issueCertificate(authority, { commonName: usage, usages: [usage], hosts });
      return {
        ca: write('ca.crt', authority.cert),
        cert: write(`${usage}.crt`, cert),
        key: write(`${usage}.key`, key),
      };
    };
    return { server: await leaf('server', ['localhost', '127.0.0.1']), client: await leaf('client') };
  }

  /** A load balancer over `ports`, in turn. It can drop idle connections without a word, as a private link does. */
  async balancer(ports: number[], idleMs = 0) {
    const pairs = new Set<[Socket, Socket]>();
    const silence = (pair: Socket[]) => pair.forEach((socket) => socket.unpipe().resume());
    let accepted = 0;
    const port = await this.listen(
      createServer((front) => {
        const back = connect(ports[accepted++ % ports.length], '127.0.0.1').on('error', () => front.destroy());
        this.defer(() => back.destroy());
        pairs.add([front, back]);
        front.setTimeout(idleMs, () => silence([front, back]));
        front.pipe(back).pipe(front);
      }),
    );
    return {
      port,
      cut: () => pairs.forEach((pair) => pair.forEach((socket) => socket.destroy())),
      silence: () => pairs.forEach(silence),
    };
  }

  /** Opens a connection through the tunnel, as the API server does. Rejects with the status line of a refusal. */
  async dial(socketPath: string, target: string): Promise<Socket> {
    const [response, socket, head] = await once(
      request({ socketPath, method: 'CONNECT', path: target }).end(),
      'connect',
    );
    this.defer(() => socket.destroy());
    if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${response.statusMessage}`);
    if (head.length > 0) socket.unshift(head);
    return socket.on('error', () => {});
  }
}

export const echo = (socket: Socket) => socket.pipe(socket);

export async function roundTrip(socket: Socket, text = 'ping') {
  socket.write(text);
  return String((await once(socket, 'data'))[0]);
}

export async function digestOf(chunks: AsyncIterable<Buffer> | Iterable<Buffer>) {
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { bytes, sha256: hash.digest('hex') };
}

/** Numbered blocks of 64 KiB, so that one out of order changes the digest. */
export function* blocks(mebibytes: number) {
  for (let index = 0; index < mebibytes * 16; index++) yield Buffer.alloc(1 << 16, `${index},`);
}
