import fc from 'fast-check';
import { buildSharedIngressMaps, mapFile, Member } from '../../../lib/haproxy/shared-ingress-maps';

const member = (name: string, year: number, hostname: string, more: object = {}): Member => ({
  namespace: name,
  name,
  creationTimestamp: `${year}-01-01T00:00:00Z`,
  spec: { hosts: [{ hostname, serviceName: 'api', port: 6443 }], ...more },
});

const ADDRESSES: Record<string, string> = { a: '10.0.0.1', b: '10.0.0.2', c: 'fd00::3' };
const build = (members: Member[]) => buildSharedIngressMaps(members, (namespace) => ADDRESSES[namespace]);

test('the oldest claim wins, in any order', () => {
  const members = [
    member('a', 2021, 'x.example.com'),
    member('b', 2020, 'X.example.com'),
    member('c', 2020, 'y.example.com'),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(members, { minLength: 3 }), (shuffled) => {
      const { backends, refusals } = build(shuffled);
      expect(mapFile(backends)).toBe('x.example.com 10.0.0.2|6443\ny.example.com fd00::3|6443\n');
      expect(refusals).toEqual([expect.objectContaining({ member: members[0], reason: 'HostnameTaken' })]);
    }),
    { seed: 5, numRuns: 20 },
  );
});

test('an older member cannot take a name that is being served', () => {
  const holder = { ...member('b', 2022, 'x.example.com'), holding: ['x.example.com'] };
  expect(build([member('a', 2020, 'x.example.com'), holder]).backends.get('x.example.com')).toBe('10.0.0.2|6443');
});

test('a broken member is refused alone, and its name does not fall to another', () => {
  const { backends, refusals } = build([
    member('gone', 2019, 'z.example.com'),
    member('a', 2020, 'z.example.com'),
    member('a', 2021, 'x.example.com 10.0.0.9|1\ny.example.com'),
    member('b', 2020, 'api.b.hypershift.local'),
    member('b', 2021, 'b.example.com', { allowedCIDRBlocks: ['nonsense'] }),
    member('c', 2020, 'c.example.com'),
  ]);
  expect([...backends.keys()]).toEqual(['c.example.com']);
  expect(refusals.map(({ reason }) => reason).sort()).toEqual([
    'HostnameTaken',
    'InvalidSpec',
    'InvalidSpec',
    'PrivateHostname',
    'ServiceNotFound',
  ]);
});

test('the prefixes admit exactly the addresses of a block', () => {
  const address = fc.integer({ min: 0, max: 2 ** 32 - 1 });
  fc.assert(
    fc.property(address, fc.nat(32), fc.nat(31), (network, length, flippedBit) => {
      const dotted = [24, 16, 8, 0].map((shift) => (network >>> shift) & 255).join('.');
      const { allowed } = build([member('a', 2020, 'a.example.com', { allowedCIDRBlocks: [`${dotted}/${length}`] })]);
      const client = ((network ^ (1 << flippedBit)) >>> 0).toString(16).toUpperCase().padStart(8, '0');
      expect([...allowed.keys()].some((prefix) => `a.example.com/8/${client}`.startsWith(prefix))).toBe(
        flippedBit < 32 - length,
      );
    }),
    { seed: 6, numRuns: 300 },
  );
});
