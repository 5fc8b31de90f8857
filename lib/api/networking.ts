import * as z from 'zod';
import { block, cidr, defaulted, ipAddress, only, optional, port, required } from './fields';
import { DEFAULT_CLUSTER_NETWORK, DEFAULT_SERVICE_NETWORK } from './defaults';

export const allowedCIDRBlocks = z.array(cidr).max(500);

const range = block('NetworkRange', { cidr: required(cidr, 'The range.') });

const podRange = block('PodNetworkRange', {
  cidr: required(cidr, 'The range.'),
  hostPrefix: optional(
    z.int32().min(0).max(128),
    "The prefix length of each node's share.",
    "the cluster's own default",
  ),
});

const apiServer = block('ApiServerNetworking', {
  advertiseAddress: optional(
    ipAddress,
    'The address at which each node offers the API to its pods.',
    '172.20.0.1, or fd00::1',
  ),
  port: optional(port, 'The port that goes with advertiseAddress.', '6443'),
  allowedCIDRBlocks: optional(
    allowedCIDRBlocks,
    'The clients that the public entry points admit. Nodes that use a public path must be among them.',
    'every client',
  ),
});

export const networking = block('Networking', {
  clusterNetwork: defaulted(z.array(podRange).min(1).max(2), 'Pod addresses.', [{ cidr: DEFAULT_CLUSTER_NETWORK }]),
  serviceNetwork: defaulted(z.array(range).min(1).max(2), 'Service addresses.', [{ cidr: DEFAULT_SERVICE_NETWORK }]),
  machineNetwork: optional(z.array(range).max(2), 'Node addresses.'),
  apiServer: optional(apiServer, 'How the API server is reached.'),
  networkType: optional(
    z.enum(['Flannel', 'Other', 'OVNKubernetes', 'OpenShiftSDN', 'Calico']),
    'The network plugin. The built-in operator takes Flannel, which it installs, or Other for one that you install.',
    'none; with the upstream operator, OVNKubernetes',
  ),
  allocateNodeCIDRs: only(
    'Upstream',
    optional(
      z.enum(['Enabled', 'Disabled']),
      'Whether the controller manager gives each node a pod range.',
      'Disabled',
    ),
  ),
});
