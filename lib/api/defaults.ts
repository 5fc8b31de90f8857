// Apart from the schemas, which a control plane operator does not load.

/** The defaults of the day-two settings. */
export const DAY_TWO_DEFAULTS = {
  leafLifetimeDays: 365,
  overlapMinutes: 1440,
  breakGlassMinutes: 480,
  targetCpuPercent: 80,
  defragmentAboveMiB: 100,
} as const;

export const DEFAULT_ETCD_VOLUME_SIZE = '8Gi';
export const DEFAULT_CLUSTER_NETWORK = '10.132.0.0/14';
export const DEFAULT_SERVICE_NETWORK = '172.31.0.0/16';
export const DEFAULT_ADVERTISE_ADDRESSES = { IPv4: '172.20.0.1', IPv6: 'fd00::1' } as const;
export const DEFAULT_NODE_PORT_RANGE = '30000-32767';
export const DEFAULT_ISSUER_URL = 'https://kubernetes.default.svc';
export const DEFAULT_BACKUPS_KEPT = 14;
export const DEFAULT_CRDS_CONFIG_MAP = 'olm-crds';
export const DEFAULT_COREDNS_REPLICAS = 2;
