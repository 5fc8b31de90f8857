import type { Command } from 'commander';
import type { ArgoCdOptions } from '../../lib/constructs/gitops';

export interface ArgoCdFlags {
  readonly syncWaves?: boolean;
  readonly pruneProtection?: boolean;
}

export function withArgoCdFlags(command: Command): Command {
  return command
    .option('--sync-waves', 'add Argo CD sync waves')
    .option('--prune-protection', 'keep Argo CD from deleting namespaces, CRDs, HostedClusters and NodePools');
}

export function argoCdOptions({ syncWaves, pruneProtection }: ArgoCdFlags): ArgoCdOptions {
  return { syncWaves, pruneProtection };
}
