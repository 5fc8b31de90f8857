import { readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { isIPv6 } from 'node:net';

export type Credentials = Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'> & {
  authorization?: string;
};

/** How to reach one API server. Credentials are asked for on each request, so renewed ones take effect. */
export interface Connection {
  readonly server: string;
  credentials(): Credentials | Promise<Credentials>;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const REREAD_MS = 30_000;

/** `host:port`, with an IPv6 address in brackets. */
export function hostPort(host: string, port: number | string): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function rereading(server: string, read: () => Credentials | Promise<Credentials>): Connection {
  let last: { credentials: Credentials; at: number } | undefined;
  return {
    server,
    async credentials() {
      if (!last || Date.now() - last.at > REREAD_MS) last = { credentials: await read(), at: Date.now() };
      return last.credentials;
    },
  };
}

/** From the current context of a kubeconfig, given as text or as a file. A file is read again every 30 seconds. */
export async function kubeconfigConnection(source: { file: string } | { text: string }): Promise<Connection> {
  // Loaded on demand: it costs 13 MiB, which a pod that uses its service account need not pay.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const load = (): InstanceType<typeof KubeConfig> => {
    const config = new KubeConfig();
    if ('file' in source) config.loadFromFile(source.file);
    else config.loadFromString(source.text);
    return config;
  };
  const cluster = load().getCurrentCluster();
  if (!cluster) throw new Error('The kubeconfig has no current context: set one with `kubectl config use-context`.');
  return rereading(cluster.server, async () => {
    const headers: Record<string, string> = {};
    const options: RequestOptions = { headers };
    await load().applyToHTTPSOptions(options);
    const { ca, cert, key, servername, rejectUnauthorized = true } = options;
    return { ca, cert, key, servername, rejectUnauthorized, authorization: headers.Authorization };
  });
}

/** The file that KUBECONFIG names, or else the pod's service account. */
export async function defaultConnection(env: NodeJS.ProcessEnv = process.env): Promise<Connection> {
  if (env.KUBECONFIG) return kubeconfigConnection({ file: env.KUBECONFIG });
  if (!env.KUBERNETES_SERVICE_HOST) throw new Error('No cluster to talk to: run in a pod, or set KUBECONFIG.');
  return rereading(`https://${hostPort(env.KUBERNETES_SERVICE_HOST, env.KUBERNETES_SERVICE_PORT ?? 443)}`, () => ({
    ca: readFileSync(`${SERVICE_ACCOUNT}/ca.crt`, 'utf8'),
    authorization: `Bearer ${readFileSync(`${SERVICE_ACCOUNT}/token`, 'utf8').trim()}`,
  }));
}
