import { Root } from 'protobufjs/light';

/** A 64-bit number in decimal, since other implementations use the whole range. */
export type Id = string;

interface Payloads {
  dialRequest: { protocol: string; address: string; random: Id };
  dialResponse: { error: string; connectId: Id; random: Id };
  closeRequest: { connectId: Id };
  closeResponse: { connectId: Id };
  data: { connectId: Id; data: Buffer };
  closeDial: { random: Id };
  drain: Record<never, never>;
  /** Our one addition to the protocol, sent only to a peer that has asked for it. */
  credit: { connectId: Id; bytes: number };
}

export type Packet = { [Kind in keyof Payloads]: { kind: Kind } & Payloads[Kind] }[keyof Payloads];

/** For each kind: its value of the packet's type field, the field that holds it, and its own fields. */
const WIRE: Record<Packet['kind'], { type: number; field: number; fields: Record<string, [number, string]> }> = {
  dialRequest: { type: 0, field: 2, fields: { protocol: [1, 'string'], address: [2, 'string'], random: [3, 'int64'] } },
  dialResponse: { type: 1, field: 3, fields: { error: [1, 'string'], connectId: [2, 'int64'], random: [3, 'int64'] } },
  closeRequest: { type: 2, field: 5, fields: { connectId: [1, 'int64'] } },
  closeResponse: { type: 3, field: 6, fields: { connectId: [2, 'int64'] } },
  data: { type: 4, field: 4, fields: { connectId: [1, 'int64'], data: [3, 'bytes'] } },
  closeDial: { type: 5, field: 7, fields: { random: [1, 'int64'] } },
  drain: { type: 6, field: 8, fields: {} },
  credit: { type: 1000, field: 1000, fields: { connectId: [1, 'int64'], bytes: [2, 'uint32'] } },
};

const KINDS = Object.keys(WIRE) as Packet['kind'][];

const message = (fields: [string, [number, string]][]): { fields: Record<string, { id: number; type: string }> } => ({
  fields: Object.fromEntries(fields.map(([name, [id, type]]) => [name, { id, type }])),
});

const root = Root.fromJSON({
  nested: {
    ...Object.fromEntries(KINDS.map((kind) => [`${kind}Body`, message(Object.entries(WIRE[kind].fields))])),
    Packet: message([
      ['type', [1, 'int32']],
      ...KINDS.map((kind): [string, [number, string]] => [kind, [WIRE[kind].field, `${kind}Body`]]),
    ]),
  },
});
const envelope = root.lookupType('Packet');

/** A gRPC message starts with a compression flag and a 32-bit length. */
const PREFIX_BYTES = 5;
/** gRPC's default limit. */
const MAX_MESSAGE_BYTES = 4 << 20;

/** One packet as a gRPC message. */
export function encodePacket(packet: Packet): Buffer {
  const body = envelope.encode({ type: WIRE[packet.kind].type, [packet.kind]: packet }).finish();
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(body.length, 1);
  return Buffer.concat([prefix, body]);
}

function decodeMessage(body: Buffer): Packet | undefined {
  const decoded = envelope.toObject(envelope.decode(body), { longs: String, defaults: true });
  const kind = KINDS.find((candidate) => WIRE[candidate].type === decoded.type);
  // A newer peer may send kinds that we do not know.
  return kind && decoded[kind] ? { kind, ...decoded[kind] } : undefined;
}

/** Cuts a gRPC stream into packets, wherever its chunks happen to end. */
export class PacketDecoder {
  private chunks: Buffer[] = [];
  private held = 0;
  private needed = PREFIX_BYTES;

  /** The packets that this chunk completes. Throws if the stream is not the protocol. */
  push(chunk: Buffer): Packet[] {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held < this.needed) return [];

    const packets: Packet[] = [];
    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    while (rest.length >= (this.needed = frameLength(rest))) {
      const packet = decodeMessage(rest.subarray(PREFIX_BYTES, this.needed));
      if (packet) packets.push(packet);
      rest = rest.subarray(this.needed);
    }
    this.chunks = rest.length > 0 ? [rest] : [];
    this.held = rest.length;
    return packets;
  }
}

function frameLength(bytes: Buffer): number {
  if (bytes.length < PREFIX_BYTES) return PREFIX_BYTES;
  if (bytes[0] !== 0) throw new Error('the peer sent a compressed message, which was not agreed');
  const length = bytes.readUInt32BE(1);
  if (length > MAX_MESSAGE_BYTES) throw new Error(`the peer sent a message of ${length} bytes, which is too long`);
  return PREFIX_BYTES + length;
}
