import type { AdmissionRule } from '../api/admission';
import { DEFAULT_ADVERTISE_ADDRESSES } from '../api/defaults';
import * as limits from './ranges';

// The limits of a built-in cluster's ranges as CEL, since a cluster that is admitted with wrong ones cannot be corrected.

const PODS = 'self.networking.clusterNetwork';
const SERVICES = 'self.networking.serviceNetwork';
const MACHINES = 'self.networking.machineNetwork';
const HAS_ADDRESS = '(has(self.networking.apiServer) && has(self.networking.apiServer.advertiseAddress))';
const ADDRESS = 'self.networking.apiServer.advertiseAddress';

const family = (block: string): string => `cidr(${block}).ip().family()`;
const prefix = (block: string): string => `cidr(${block}).prefixLength()`;
const byFamily = (block: string, { IPv4, IPv6 }: Readonly<Record<'IPv4' | 'IPv6', unknown>>): string =>
  `(${family(block)} == 4 ? ${JSON.stringify(IPv4)} : ${JSON.stringify(IPv6)})`;
const overlap = (a: string, b: string): string => `(cidr(${a}).containsCIDR(${b}) || cidr(${b}).containsCIDR(${a}))`;
const stored = (field: string): string => field.replace('self', 'oldSelf.value()');
const oneOfEach = (list: string): string =>
  `size(${list}) < 2 || ${family(`${list}[0].cidr`)} != ${family(`${list}[1].cidr`)}`;

// The API server bounds a rule's cost only where it reads fields directly: it knows no size for a list made by `map`.
const everyRange = (holds: string): string =>
  `${PODS}.all(r, ${holds}) && ${SERVICES}.all(r, ${holds}) && (!has(${MACHINES}) || ${MACHINES}.all(r, ${holds}))`;
const apart = (one: string, other: string): string => `${one}.all(a, ${other}.all(b, !${overlap('a.cidr', 'b.cidr')}))`;

const NO_MACHINES = `!has(${MACHINES}) || size(${MACHINES}) == 0`;
const MACHINES_APART = `${apart(MACHINES, PODS)} && ${apart(MACHINES, SERVICES)} && (size(${MACHINES}) < 2 || !${overlap(`${MACHINES}[0].cidr`, `${MACHINES}[1].cidr`)})`;
const PRIMARY = `${PODS}[0].cidr`;
const SHARE = `(has(r.hostPrefix) && r.hostPrefix != 0 ? r.hostPrefix : ${byFamily('r.cidr', limits.KUBERNETES_HOST_PREFIX)})`;
const noSpecial = (test: (block: string) => string): string =>
  Object.keys(limits.SPECIAL_RANGES)
    .map((block) => `!${test(`'${block}'`)}`)
    .join(' && ');
const lacksAddress = (list: string): string =>
  `!cidr(${list}[0].cidr).containsIP(${HAS_ADDRESS} ? ${ADDRESS} : ${byFamily(PRIMARY, DEFAULT_ADVERTISE_ADDRESSES)})`;
const USES_BITMAP = `has(self.release) && has(self.release.version) && int(self.release.version.split('.')[1]) < ${limits.FIRST_MINOR_WITHOUT_BITMAP}`;

/** Each is the field, what must hold, and the message. */
const LIMITS: readonly (readonly [string, string, string])[] = [
  ['clusterNetwork', oneOfEach(PODS), 'takes one range of each IP family: remove the second'],
  ['serviceNetwork', oneOfEach(SERVICES), 'takes one range of each IP family: remove the second'],
  [
    'clusterNetwork',
    `${PODS}.all(r, ${prefix('r.cidr')} <= ${SHARE} && ${SHARE} <= ${byFamily('r.cidr', limits.LONGEST_HOST_PREFIX)})`,
    'hostPrefix, which is 24 or 64 unless set, must fit the range and leave a node four addresses: change one of them',
  ],
  [
    'clusterNetwork',
    `${PODS}.all(r, ${family('r.cidr')} == 4 || ${SHARE} - ${prefix('r.cidr')} <= ${limits.MAX_IPV6_SHARE_BITS})`,
    `an IPv6 range may be at most ${limits.MAX_IPV6_SHARE_BITS} bits wider than hostPrefix: shrink it`,
  ],
  [
    'serviceNetwork',
    `${SERVICES}.all(r, ${prefix('r.cidr')} <= ${byFamily('r.cidr', limits.LONGEST_SERVICE_PREFIX)})`,
    'a range needs 16 addresses or more: widen it',
  ],
  [
    'serviceNetwork',
    `${SERVICES}.all(r, ${prefix('r.cidr')} >= (${USES_BITMAP} ? ${byFamily('r.cidr', limits.SHORTEST_BITMAP_PREFIX)} : ${byFamily('r.cidr', limits.SHORTEST_SERVICE_PREFIX)}))`,
    'a range may be no wider than /12 or /108 before Kubernetes 1.34, and than an IPv6 /64 after: shrink it',
  ],
  [
    'serviceNetwork',
    `${family(`${SERVICES}[0].cidr`)} == ${family(PRIMARY)} && (${NO_MACHINES} || ${family(`${MACHINES}[0].cidr`)} == ${family(PRIMARY)})`,
    'start every list of ranges with the same IP family',
  ],
  [
    '',
    `${apart(PODS, SERVICES)} && (${NO_MACHINES} || (${MACHINES_APART}))`,
    'the pod, Service and machine ranges overlap: move or shrink one of them',
  ],
  [
    '',
    everyRange(noSpecial((block) => overlap('r.cidr', block))),
    'a range holds loopback, link-local, multicast or unspecified addresses: use private ones',
  ],
  [
    'apiServer.advertiseAddress',
    `!${HAS_ADDRESS} || (isIP(${ADDRESS}) && ip(${ADDRESS}).family() == ${family(PRIMARY)} && ${noSpecial((block) => `cidr(${block}).containsIP(${ADDRESS})`)})`,
    'must be an ordinary address of the first IP family: choose another',
  ],
  [
    'apiServer.advertiseAddress',
    `${lacksAddress(PODS)} && ${lacksAddress(SERVICES)} && (${NO_MACHINES} || ${lacksAddress(MACHINES)})`,
    'is 172.20.0.1 or fd00::1 unless set, and must lie outside every range: choose another',
  ],
];

/** A stored cluster stays writable, whatever its ranges are, for as long as they stay as they are. */
const UNCHANGED = [
  'oldSelf.hasValue() && has(oldSelf.value().networking)',
  ...[PODS, SERVICES].map((list) => `${list} == ${stored(list)}`),
  `has(${MACHINES}) == has(${stored(MACHINES)}) && (!has(${MACHINES}) || ${MACHINES} == ${stored(MACHINES)})`,
].join(' && ');

const isEmptyList = (spec: string): string =>
  `${spec}.?networking.?apiServer.?allowedCIDRBlocks.optMap(blocks, size(blocks) == 0).orValue(false)`;

export const NETWORK_ADMISSION_RULES: readonly AdmissionRule[] = [
  ...LIMITS.map(([field, holds, message]) => ({
    rule: `!has(self.networking) || (${UNCHANGED}) || (${holds})`,
    message,
    fieldPath: `.networking${field && `.${field}`}`,
    optionalOldSelf: true,
  })),
  {
    rule: `!${isEmptyList('self')} || (oldSelf.hasValue() && ${isEmptyList('oldSelf.value()')})`,
    message: 'an empty list admits every client: list the allowed blocks, or remove it',
    fieldPath: '.networking.apiServer.allowedCIDRBlocks',
    optionalOldSelf: true,
  },
];
