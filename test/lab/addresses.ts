/** Every address in a lab. They exist only inside its network namespaces, so all labs use the same ones. */
export const ADDRESSES = {
  /** The management cluster's one node, and so the address of node ports. */
  node: '192.168.10.10',
  /** Answers for `cluster.local` and for published names. Pods and commands in the lab use it. */
  clusterDns: '192.168.10.2',
  /** Answers for published names only. Machines use it. */
  externalDns: '192.168.10.3',
  /** The source address that the management cluster sees for every machine. */
  gateway: '192.168.10.1',
  pods: '10.244.0.0/16',
  services: '172.30.0.0/16',
  publicLoadBalancers: '203.0.113.0/24',
  internalLoadBalancers: '192.168.200.0/24',
  machines: '192.168.100.0/24',
} as const;

/** The nth address of a /24. */
export const addressIn = (range: string, nth: number) => range.replace(/0\/24$/, String(nth));

export const API_SERVER_URL = `https://${ADDRESSES.node}:6443`;
export const NODE_NAME = 'management';
