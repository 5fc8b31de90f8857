import {
  DEFINITION_KEY,
  exchangeName,
  NODE_POOL_LABEL,
  type PoolDefinition,
  type PoolReport,
  REPORT_KEY,
} from '../../../../node-pools/definition';
import {
  allSynced,
  type Applier,
  type Cache,
  ConfigMap,
  hashOf,
  type KubeClient,
  type Manifest,
  Node,
  type Secret,
  secretValue,
  unless,
  WorkQueue,
} from '../../../../runtime';
import type { NodeCluster } from '../payload';
import { approveNodeCertificates } from './approver';
import { bootSecrets } from './boot-secrets';
import { BootstrapTokens } from './bootstrap-tokens';
import { tokenAccess } from './server-access';
import { labelPatch, type NodeSummary, onNodeChange, watchNodes } from './summary';

export interface PoolsContext {
  guest: KubeClient;
  /** These two cover the control plane namespace. */
  applier: Applier;
  secrets: Cache<Secret>;
  signal: AbortSignal;
  /** Undefined while the cluster is paused, or its endpoints are not known. */
  cluster(): NodeCluster | undefined;
}

/**
 * Lets the machines of every defined pool join: keeps their tokens and user data, approves their certificates, labels
 * their nodes and reports on them. Call the result when `cluster` may have changed.
 */
export function runNodePools({ guest, applier, secrets, signal, cluster }: PoolsContext): () => void {
  const nodes = watchNodes(guest, signal);
  const tokens = new BootstrapTokens(guest, signal);
  approveNodeCertificates(guest, nodes, tokens, signal);

  // One key for all pools, since they share the index.
  const queue = new WorkQueue({ name: 'node-pools', signal, reconcile });
  const requeue = (): void => queue.add('all');
  secrets.onChange(({ metadata }) => metadata.labels?.[NODE_POOL_LABEL] && requeue());
  tokens.cache.onChange(requeue);
  onNodeChange(nodes, requeue);
  return requeue;

  async function reconcile(key: string): Promise<void> {
    await allSynced([secrets, nodes, tokens.cache], signal);
    const settings = cluster();
    if (!settings) return;
    const now = Date.now();
    const pools = definitionsIn(secrets.list());
    const tokenSecrets: Secret[] = [];
    const published: Manifest[] = [];
    for (const pool of pools) {
      const bootstrap = await tokens.current(pool.name, now);
      const boot = bootSecrets(settings, pool, { bootstrapToken: bootstrap.token, existing: secrets.list(), now });
      queue.addAfter(key, Math.min(boot.dueAt, bootstrap.renewAt) - now);
      tokenSecrets.push(...boot.tokenSecrets);
      const state = { userData: boot.userData[0].metadata.name, reachedIgnition: boot.reachedIgnition };
      published.push(...boot.userData, report(pool, state, nodes.indexed(pool.name)));
    }
    // In this order, no user data is seen before its token works.
    await applier.sync('node-pools', [...tokenSecrets, ...tokenAccess(tokenSecrets, now), ...published]);
    await tokens.keepOnly(new Set(pools.map(({ name }) => name)));

    for (const pool of pools) {
      for (const node of nodes.indexed(pool.name)) {
        const patch = labelPatch(node, pool.labels);
        if (patch) await unless([404], guest.patch(Node, node.metadata, patch));
      }
    }
  }
}

export function definitionsIn(secrets: Secret[]): PoolDefinition[] {
  return secrets
    .filter(({ metadata }) => metadata.name === exchangeName(metadata.labels?.[NODE_POOL_LABEL] ?? ''))
    .map((secret) => JSON.parse(secretValue(secret, DEFINITION_KEY) ?? '') as PoolDefinition);
}

function report(
  pool: PoolDefinition,
  state: Pick<PoolReport, 'userData' | 'reachedIgnition'>,
  nodes: NodeSummary[],
): ConfigMap {
  const body: PoolReport = {
    observed: hashOf(pool),
    ...state,
    nodes: nodes.length,
    readyNodes: nodes.filter(({ facts }) => facts.ready).length,
    // Nodes write this field themselves, and it ends up on the management cluster.
    versions: [...new Set(nodes.flatMap(({ facts }) => /^\d{1,3}\.\d{1,3}\.\d{1,3}/.exec(facts.version) ?? []))]
      .sort()
      .slice(-16),
  };
  const metadata = { name: exchangeName(pool.name), labels: { [NODE_POOL_LABEL]: pool.name } };
  return { ...ConfigMap.type, metadata, data: { [REPORT_KEY]: JSON.stringify(body) } };
}
