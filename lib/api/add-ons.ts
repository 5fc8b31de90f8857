import * as z from 'zod';
import { block, flag, optional } from './fields';
import { DEFAULT_COREDNS_REPLICAS } from './defaults';

export const addOns = block('AddOns', {
  metricsServer: optional(flag, 'Runs metrics-server, for `kubectl top` and pod autoscaling.', 'false'),
  kubeProxy: optional(flag, 'Runs kube-proxy. Turn it off for a network plugin that replaces it.', 'true'),
  coreDNSReplicas: optional(z.int32().min(1).max(1000), 'The number of CoreDNS pods.', `${DEFAULT_COREDNS_REPLICAS}`),
});
