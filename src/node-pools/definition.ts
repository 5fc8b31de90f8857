// What the two operators tell each other about a NodePool, through the control plane namespace. Neither could do the
// job alone: only one may read NodePools, and only the other may talk to the guest.

import type { PoolMachines } from './machines';

export { NODE_POOL_LABEL } from '../../lib/api/node-pool-label';

/** The Secret that holds a pool's definition, and the ConfigMap that holds its report. Each has one key, of JSON. */
export const exchangeName = (pool: string): string => `node-pool-${pool}`;
export const DEFINITION_KEY = 'definition';
export const REPORT_KEY = 'report';

export interface Download {
  url: string;
  sha256: string;
}

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

/** A NodePool with every default filled in and every reference followed. */
export interface PoolDefinition {
  namespace: string;
  name: string;
  version: string;
  kubelet: Download;
  cniPlugins: Download;
  labels: Record<string, string>;
  taints: Taint[];
  /** Ignition configs that are laid over ours, in order. */
  ignition: object[];
  /** Parts of a KubeletConfiguration that are laid over ours, in order. */
  kubeletConfig: object[];
  /** A cloud controller manager initializes the nodes. */
  externalCloudProvider?: boolean;
  /** Present where Cluster API makes the machines. */
  machines?: PoolMachines;
  /** The token in the user data is prolonged and not replaced, as Karpenter replaces all nodes when user data changes. */
  keepsToken?: boolean;
}

export interface PoolReport {
  /** The digest of the definition that this answers. */
  observed: string;
  /** The Secret that new machines boot from. */
  userData: string;
  reachedIgnition: boolean;
  nodes: number;
  readyNodes: number;
  /** The kubelet versions among the nodes, with no leading `v`. */
  versions: string[];
}
