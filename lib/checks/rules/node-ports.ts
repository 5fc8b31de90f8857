import { DEFAULT_NODE_PORT_RANGE } from '../../api/defaults';
import { overlaps, parseAddress } from '../../util/addresses';
import { rangesOf } from '../ranges';
import { type ClusterRule, listedServices } from './rule';

export const NODE_PORT_RULES: readonly ClusterRule[] = [
  {
    code: 'node-port-repeated',
    level: 'strict',
    summary: 'No two services share a node port.',
    reads: ['services'],
    *check({ spec, operator }) {
      const listed = listedServices(spec);
      for (const [index, { service, strategy, path }] of listed.entries()) {
        const port = strategy.nodePort?.port;
        const earlier = port && listed.slice(0, index).find((other) => other.strategy.nodePort?.port === port);
        if (!earlier) continue;
        const message = `node port ${port} is already that of ${earlier.service}: give ${service} another, or none to have one assigned`;
        yield { path: [...path, 'nodePort', 'port'], message, cannotAcknowledge: operator === 'BuiltIn' };
      }
    },
  },
  {
    code: 'node-port-out-of-range',
    level: 'strict',
    summary: 'Node ports lie within serviceNodePortRange.',
    reads: ['platform', 'services', 'configuration'],
    *check({ spec, operator, traits }) {
      if (traits.upstream?.skipsNetworkChecks) return;
      const range = spec.configuration?.network?.serviceNodePortRange ?? DEFAULT_NODE_PORT_RANGE;
      const [lowest = 0, highest = 0] = range.split('-').map(Number);
      if (lowest > highest || highest > 65535) {
        const message = `serviceNodePortRange ${range} is not a valid range: put the lower port first, and stay within 65535`;
        yield { path: ['spec', 'configuration', 'network', 'serviceNodePortRange'], message, cannotAcknowledge: true };
        return;
      }
      for (const { service, strategy, path } of listedServices(spec)) {
        const port = strategy.nodePort?.port;
        if (!port || !(port < lowest || port > highest)) continue;
        const message = `node port ${port} of ${service} is outside ${range}: choose one within, or set configuration.network.serviceNodePortRange`;
        yield {
          path: [...path, 'nodePort', 'port'],
          message,
          cannotAcknowledge: service === 'APIServer' && operator === 'Upstream',
        };
      }
    },
  },
  {
    code: 'node-address-in-service-network',
    level: 'strict',
    summary: "A node port's address lies outside the guest's Service ranges.",
    reads: ['platform', 'services', 'networking'],
    *check({ spec, traits }) {
      if (traits.upstream?.skipsNetworkChecks) return;
      const serviceNetworks = rangesOf(spec, 'serviceNetwork');
      for (const { service, strategy, path } of listedServices(spec)) {
        const { nodePort } = strategy;
        const address = nodePort && parseAddress(nodePort.address);
        const network = address && serviceNetworks.find((range) => overlaps(range, address));
        if (!network) continue;
        const message = `${nodePort.address} lies in ${network.shown}, so nodes would take it for a Service: use another address or range`;
        yield { path: [...path, 'nodePort', 'address'], message, cannotAcknowledge: service === 'APIServer' };
      }
    },
  },
];
