import fc from 'fast-check';
import { encodePacket, Packet, PacketDecoder } from '../../../src/konnectivity/packets';

const id = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String);
const kind = <T extends string>(name: T) => fc.constant(name);
const packet = fc.oneof(
  fc.record({ kind: kind('dialRequest'), protocol: fc.string(), address: fc.string(), random: id }),
  fc.record({ kind: kind('dialResponse'), error: fc.string({ unit: 'grapheme' }), connectId: id, random: id }),
  fc.record({ kind: fc.constantFrom('closeRequest', 'closeResponse'), connectId: id }),
  fc.record({ kind: kind('data'), connectId: id, data: fc.uint8Array({ minLength: 1 }).map((b) => Buffer.from(b)) }),
  fc.record({ kind: kind('closeDial'), random: id }),
  fc.record({ kind: kind('drain') }),
  fc.record({ kind: kind('credit'), connectId: id, bytes: fc.nat() }),
) as fc.Arbitrary<Packet>;

const decode = (hex: string) => new PacketDecoder().push(Buffer.from(hex.replaceAll(' ', ''), 'hex'));

test('packets survive however the stream is cut', () => {
  const property = fc.property(fc.array(packet), fc.integer({ min: 1, max: 80 }), (packets, size) => {
    const stream = Buffer.concat(packets.map(encodePacket));
    const decoder = new PacketDecoder();
    const decoded = [];
    for (let at = 0; at < stream.length; at += size) decoded.push(...decoder.push(stream.subarray(at, at + size)));
    expect(decoded).toEqual(packets);
  });
  fc.assert(property, { seed: 5 });
});

test('reads a dial request that leaves out its type, as proto3 does with a zero', () => {
  expect(decode('00 0000000e 120c 0a03746370 1203613a31 1807')).toEqual([
    { kind: 'dialRequest', protocol: 'tcp', address: 'a:1', random: '7' },
  ]);
});

test('reads empty data as an empty buffer', () => {
  expect(decode('00 00000006 0804 2202 0801')).toEqual([{ kind: 'data', connectId: '1', data: Buffer.alloc(0) }]);
});

test('skips a kind that it does not know', () => {
  expect(decode('00 00000002 0863   00 00000004 0806 4200')).toEqual([{ kind: 'drain' }]);
});

test.each([
  ['00 7fffffff', /too long/],
  ['01 00000000', /compressed/],
])('refuses the prefix %s', (hex, message) => expect(() => decode(hex)).toThrow(message));
