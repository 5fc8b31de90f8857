import { DEFAULT_ADVERTISE_ADDRESSES } from '../../api/defaults';
import type { HostedClusterSpec } from '../../api/types.generated';
import { overlaps, parseAddress, parseCidr } from '../../util/addresses';
import { NETWORKING, rangesOf, SPECIAL_RANGES } from '../ranges';
import type { ClusterRule } from './rule';

const SPECIAL = Object.keys(SPECIAL_RANGES).flatMap((block) => parseCidr(block) ?? []);

/** The address at which each node offers the API to its pods. */
function advertiseAddressOf(spec: HostedClusterSpec): string {
  return (
    spec.networking?.apiServer?.advertiseAddress ?? DEFAULT_ADVERTISE_ADDRESSES[rangesOf(spec)[0]?.family ?? 'IPv4']
  );
}

export const NETWORK_RULES: readonly ClusterRule[] = [
  {
    code: 'network-overlap',
    summary: 'The pod, Service and machine ranges do not overlap.',
    reads: ['networking'],
    *check({ spec, traits }) {
      const ranges = rangesOf(spec);
      for (const [index, range] of ranges.entries()) {
        for (const earlier of ranges.slice(0, index).filter((other) => overlaps(other, range))) {
          const message = `${range.shown} overlaps ${earlier.shown}: move or shrink one of them`;
          // Where upstream's operator checks no ranges, its CRD still refuses two that are equal.
          const warnsOnly = traits.upstream?.skipsNetworkChecks && range.cidr !== earlier.cidr;
          yield { path: range.path, message, warnsOnly };
        }
      }
    },
  },
  {
    code: 'network-overlaps-management',
    level: 'strict',
    summary: "On KubeVirt, the guest's pod and Service ranges lie outside the management cluster's pod ranges.",
    reads: ['platform', 'publishing', 'networking'],
    *check({ spec, publishing: { managementPodCIDRs = [] }, mayBeRunning }) {
      if (spec.platform.type !== 'KubeVirt') return;
      for (const range of rangesOf(spec).filter(({ field }) => field !== 'machineNetwork')) {
        const taken = managementPodCIDRs
          .flatMap((block) => parseCidr(block) ?? [])
          .find((pods) => overlaps(pods, range));
        if (!taken) continue;
        const message = `${range.shown} overlaps the management cluster's pod range ${taken.cidr}, in which the virtual machines have their addresses: move it`;
        yield { path: range.path, message, warnsOnly: mayBeRunning };
      }
    },
  },
  {
    code: 'network-special-range',
    summary: 'No range or advertise address is loopback, link-local, multicast or unspecified.',
    reads: ['networking'],
    *check({ spec, mayBeRunning, adopted }) {
      const text = spec.networking?.apiServer?.advertiseAddress ?? '';
      const address = parseAddress(text);
      const path = [...NETWORKING, 'apiServer', 'advertiseAddress'];
      const advertised = address ? [{ ...address, path, shown: `advertiseAddress ${text}` }] : [];
      for (const range of [...rangesOf(spec), ...advertised]) {
        const special = SPECIAL.find((block) => overlaps(block, range))?.cidr;
        if (!special) continue;
        const message = `${range.shown} overlaps the ${SPECIAL_RANGES[special]} range ${special}, which Kubernetes refuses in endpoints: use private addresses`;
        // A stored cluster cannot change its ranges, and its control plane runs with these.
        yield { path: range.path, message, warnsOnly: mayBeRunning && !adopted };
      }
    },
  },
  {
    code: 'network-families',
    summary: 'Two Service ranges are of different IP families, and so are two pod ranges of the built-in operator.',
    reads: ['networking'],
    *check({ spec, operator }) {
      const [pods, services] = [rangesOf(spec, 'clusterNetwork'), rangesOf(spec, 'serviceNetwork')];
      // OpenShift's network plugins divide the pod ranges themselves, and take several of one family.
      for (const [first, second] of operator === 'BuiltIn' ? [pods, services] : [services]) {
        if (!second || first?.family !== second.family) continue;
        const program = second.field === 'serviceNetwork' ? 'API server' : 'controller manager';
        const message = `${second.shown} is a second ${second.family} range, and the ${program} takes one of each family: remove it, and widen the first if needed`;
        yield { path: second.path, message };
      }
      if (operator === 'BuiltIn' || pods[0]?.family !== services[0]?.family) return;
      for (const { path, shown, family, field } of [...pods, ...services]) {
        const other = field === 'clusterNetwork' ? 'serviceNetwork' : 'clusterNetwork';
        if (rangesOf(spec, other).some((range) => range.family === family)) continue;
        const message = `${shown} is ${family}, and OpenShift needs the same families for pods and Services: add an ${family} range to ${other}, or remove this one`;
        yield { path, message };
      }
    },
  },
  {
    code: 'network-family-order',
    summary: 'Every list of ranges starts with the same IP family, which the advertise address has too.',
    reads: ['networking'],
    *check({ spec }) {
      const [first, ...others] = rangesOf(spec).filter(({ index }) => index === 0);
      if (!first) return;
      const primary = `${first.shown} is ${first.family}`;
      for (const { path, shown, family } of others.filter((other) => other.family !== first.family)) {
        yield { path, message: `${shown} is ${family}, but ${primary}: start every list with the same IP family` };
      }
      const address = advertiseAddressOf(spec);
      if ((parseAddress(address)?.family ?? first.family) !== first.family) {
        yield {
          path: [...NETWORKING, 'apiServer', 'advertiseAddress'],
          message: `advertiseAddress ${address} has another IP family, as ${primary}: use an ${first.family} address`,
        };
      }
    },
  },
  {
    code: 'network-holds-advertise-address',
    level: 'strict',
    summary: 'No range holds the advertise address.',
    reads: ['networking'],
    *check({ spec }) {
      const text = advertiseAddressOf(spec);
      const address = parseAddress(text);
      for (const { path, shown, index } of rangesOf(spec).filter((network) => address && overlaps(network, address))) {
        yield {
          path,
          cannotAcknowledge: index === 0,
          message: `${shown} holds apiServer.advertiseAddress ${text}: set that to an address outside every range`,
        };
      }
    },
  },
];
