import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls, rootCertificates, type TLSSocket } from 'node:tls';

/** The probes themselves. None sends a credential, and each ends within the time limit. */
export class Network {
  private readonly sockets: Socket[] = [];

  constructor(private readonly timeoutMs: number) {}

  /** With the system's resolver, so that a VPN's split DNS and /etc/hosts count. */
  async resolve(host: string): Promise<string[]> {
    const answers = await this.inTime(lookup(host, { all: true }));
    return answers.map(({ address }) => address);
  }

  async connect(host: string, port: number): Promise<Socket> {
    const socket = this.own(connect({ host, port }));
    await this.inTime(once(socket, 'connect'));
    return socket;
  }

  /** Completes the handshake whatever the certificate is, so that the caller can say what is wrong with it. */
  async handshake(socket: Socket, host: string, authority: string | undefined): Promise<TLSSocket> {
    const secure = this.own(
      connectTls({
        socket,
        servername: isIP(host) ? undefined : host,
        ca: authority ?? [...rootCertificates],
        rejectUnauthorized: false,
        checkServerIdentity: () => undefined,
      }),
    );
    await this.inTime(once(secure, 'secureConnect'));
    return secure;
  }

  async statusOf(socket: TLSSocket, host: string, path: string): Promise<number> {
    const request = get({ createConnection: () => socket, path, headers: { host } }).on('error', () => undefined);
    const [response] = (await this.inTime(once(request, 'response'))) as [IncomingMessage];
    return response.on('error', () => undefined).statusCode ?? 0;
  }

  close(): void {
    for (const socket of this.sockets.splice(0)) socket.destroy();
  }

  private own<T extends Socket>(socket: T): T {
    this.sockets.unshift(socket.on('error', () => undefined));
    return socket;
  }

  private async inTime<T>(work: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${this.timeoutMs / 1000} s`)), this.timeoutMs);
    });
    return Promise.race([work, late]).finally(() => clearTimeout(timer));
  }
}

export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code ?? message;
}
