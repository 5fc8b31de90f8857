import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KubeClient } from '../../runtime/client';
import { type Connection, defaultConnection, kubeconfigConnection } from '../../runtime/connection';
import type { Kind, KubeObject } from '../../runtime/objects';
import { ApiError, unless } from '../../runtime/transport';
import type { LiveFlags } from './flags';

/** As kubectl merges several files: the first to name something wins. */
function mergedConfig(files: readonly string[], context: string | undefined): string {
  const merged = new KubeConfig();
  for (const file of files) {
    const config = new KubeConfig();
    config.loadFromFile(file);
    merged.clusters.push(...config.clusters);
    merged.users.push(...config.users);
    merged.contexts.push(...config.contexts);
    merged.currentContext ||= context ?? config.currentContext;
  }
  if (context && !merged.getContextObject(context))
    throw new Error(`the kubeconfig has no context ${context}: see kubectl config get-contexts`);
  return merged.exportConfig();
}

function connect({ kubeconfig, context }: LiveFlags): Promise<Connection> {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  const named = kubeconfig ? [kubeconfig] : (KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter);
  const files = named.filter((file) => existsSync(file));
  if (files.length > 0) return kubeconfigConnection({ text: mergedConfig(files, context) });
  if (KUBERNETES_SERVICE_HOST && !kubeconfig && !KUBECONFIG) return defaultConnection();
  throw new Error(`there is no kubeconfig at ${named.join(' or ')}: name the management cluster's with --kubeconfig`);
}

/** The management cluster's API. It is only ever read. */
export class ManagementApi {
  private constructor(
    private readonly client: KubeClient,
    private readonly server: string,
    private readonly timeoutMs: number,
  ) {}

  static async use<T>(flags: LiveFlags, work: (api: ManagementApi) => Promise<T>): Promise<T> {
    const connection = await connect(flags);
    const client = new KubeClient(connection, 'hsc');
    try {
      return await work(new ManagementApi(client, connection.server, flags.timeout * 1000));
    } finally {
      client.close();
    }
  }

  /** Gives nothing where the cluster does not serve the kind. */
  async list<T extends KubeObject>(kind: Kind<T>, namespace?: string): Promise<T[] | undefined> {
    const items: T[] = [];
    const signal = AbortSignal.timeout(this.timeoutMs);
    try {
      const listed = await unless(
        [404],
        this.client.listEach(kind, { namespace, signal }, (item) => items.push(item)),
      );
      return listed === undefined ? undefined : items;
    } catch (error) {
      if (error instanceof ApiError) throw error;
      const reason = signal.aborted ? `no answer in ${this.timeoutMs / 1000} s` : (error as Error).message;
      throw new Error(`cannot reach the management cluster at ${this.server} (${reason}): check the kubeconfig`, {
        cause: error,
      });
    }
  }
}
