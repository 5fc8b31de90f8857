import type { Http2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { encodePacket, type Id, type Packet, PacketDecoder } from './packets';

/** How much one connection may have on its way before its reader has taken any. */
const CREDIT_BYTES = 1 << 20;
/** More than a peer that keeps to its credit can leave unread. */
const STALL_BYTES = 2 * CREDIT_BYTES;
/** How long a socket that has been sent everything may take to hang up. */
const LINGER_MS = 30_000;

interface Connection {
  socket: Socket;
  /** Bytes that we may still send. */
  credit: number;
  /** Bytes delivered to the socket and not yet credited to the peer. */
  delivered: number;
}

export interface LinkOptions {
  /** Whether the peer understands credit packets. */
  credit: boolean;
  /** How this end says that a connection is over: servers request, agents respond. */
  closeWith: 'closeRequest' | 'closeResponse';
  /** Receives the packets that belong to no open connection: dials and drains. */
  onControl(packet: Packet): void;
}

/**
 * The stream between one agent and one server, and the connections that it carries.
 *
 * The protocol has no flow control of its own, so a slow reader stops the whole stream. Between two of our ends each
 * connection runs on credit instead, and a stalled `kubectl logs` does not hold up a webhook.
 */
export class Link {
  /** Resolves when the stream has ended, to the error that ended it, if any. */
  readonly closed: Promise<Error | undefined>;
  private readonly connections = new Map<Id, Connection>();
  private readonly stalled = new Set<Connection>();

  constructor(
    private readonly stream: Http2Stream,
    private readonly options: LinkOptions,
  ) {
    const decoder = new PacketDecoder();
    let failure: Error | undefined;
    stream.on('data', (chunk: Buffer) => {
      try {
        for (const packet of decoder.push(chunk)) this.receive(packet);
      } catch (error) {
        this.close(error as Error);
      }
    });
    stream.on('drain', () => this.connections.forEach((connection) => this.pace(connection)));
    stream.on('error', (error) => (failure = error));
    stream.on('end', () => this.close());
    this.closed = new Promise((resolve) => {
      stream.once('close', () => {
        for (const { socket } of this.connections.values()) socket.destroy();
        this.connections.clear();
        resolve(failure);
      });
    });
  }

  get isOpen(): boolean {
    return !this.stream.destroyed && this.stream.writable;
  }

  get connectionCount(): number {
    return this.connections.size;
  }

  send(packet: Packet): void {
    if (this.isOpen) this.stream.write(encodePacket(packet));
  }

  close(error?: Error): void {
    this.stream.destroy(error);
  }

  /** Carries a connected socket until either end closes it. */
  attach(connectId: Id, socket: Socket): void {
    if (!this.isOpen || this.connections.has(connectId)) return void socket.destroy();
    const connection = { socket, credit: this.options.credit ? CREDIT_BYTES : Infinity, delivered: 0 };
    this.connections.set(connectId, connection);
    socket.on('data', (data: Buffer) => {
      if (!this.connections.has(connectId)) return;
      connection.credit -= data.length;
      this.send({ kind: 'data', connectId, data });
      this.pace(connection);
    });
    socket.on('drain', () => this.unstall(connection));
    // The protocol has no half-close and no way to pass on an error: all three just end the connection.
    for (const event of ['end', 'error', 'close']) socket.on(event, () => this.detach(connectId, true));
    this.pace(connection);
  }

  private receive(packet: Packet): void {
    switch (packet.kind) {
      case 'data':
        return this.deliver(packet.connectId, packet.data);
      case 'closeRequest':
      case 'closeResponse':
        return this.detach(packet.connectId, packet.kind === 'closeRequest');
      case 'credit': {
        const connection = this.connections.get(packet.connectId);
        if (!connection) return;
        connection.credit += packet.bytes;
        return this.pace(connection);
      }
      default:
        return this.options.onControl(packet);
    }
  }

  private deliver(connectId: Id, data: Buffer): void {
    const connection = this.connections.get(connectId);
    if (!connection) return;
    connection.socket.write(data, () => {
      connection.delivered += data.length;
      if (!this.options.credit || connection.delivered < CREDIT_BYTES / 4) return;
      this.send({ kind: 'credit', connectId, bytes: connection.delivered });
      connection.delivered = 0;
    });
    if (connection.socket.writableLength > STALL_BYTES) {
      this.stalled.add(connection);
      this.stream.pause();
    }
  }

  private pace({ socket, credit }: Connection): void {
    if (credit > 0 && !this.stream.writableNeedDrain) socket.resume();
    else socket.pause();
  }

  private unstall(connection: Connection): void {
    if (this.stalled.delete(connection) && this.stalled.size === 0) this.stream.resume();
  }

  private detach(connectId: Id, tellPeer: boolean): void {
    const connection = this.connections.get(connectId);
    if (!connection) return;
    this.connections.delete(connectId);
    this.unstall(connection);
    if (tellPeer) this.send({ kind: this.options.closeWith, connectId });
    // Closing with input unread would reset the connection, and lose what the reader has yet to take.
    const { socket } = connection;
    socket.resume().end(() => socket.setTimeout(LINGER_MS, () => socket.destroy()));
  }
}
