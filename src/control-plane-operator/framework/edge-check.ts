import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import type { Endpoint } from '../../../lib/publishing/plan-types';
import { findCondition, ignoreStatus, messageOf } from '../../runtime';
import type { ControlPlane } from './context';
import { askReadiness } from './probe';

export interface EdgeNetwork {
  /** Rejects unless an API server answers at `server` to a client that asks for this name. */
  ask(server: string, servername: string, signal: AbortSignal): Promise<unknown>;
  /** Undefined if DNS gives no answer. */
  hasRecord(host: string): Promise<boolean | undefined>;
}

export const podNetwork: EdgeNetwork = {
  // The name may have a certificate of the user's own. No credential is sent, and any answer shows that the way is open.
  ask: (server, servername, signal) =>
    ignoreStatus(
      [401, 403],
      askReadiness({ server, credentials: () => ({ servername, ca: [], rejectUnauthorized: false }) }, signal),
    ),
  hasRecord: (host) =>
    lookup(`${host}.`).then(
      () => true,
      ({ code }: NodeJS.ErrnoException) => (code === 'ENOTFOUND' ? false : undefined),
    ),
};

type Published = Pick<ControlPlane, 'plan' | 'hcp'>;

/** Checks what lies between clients and the API's Service, as far as a pod can see it: the router, and public names. */
export class EdgeCheck {
  published?: Published;
  /** A name that has never resolved may be in a zone that the management cluster cannot see. */
  private readonly resolved = new Set<string>();

  constructor(
    private readonly network: EdgeNetwork,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<void> {
    const { published } = this;
    if (!published) return;
    for (const endpoint of published.plan.services.APIServer?.endpoints ?? []) {
      await this.checkRouter(published, endpoint);
      // The owner may take the record of a previous name away before the name itself.
      if (endpoint.role !== 'Previous') await this.checkName(published, endpoint);
    }
  }

  private async checkRouter({ plan }: Published, { entryPoint, host }: Endpoint): Promise<void> {
    const { proxy, loadBalancer, knowsClients, proxyProtocolFrom } = plan.entryPoints[entryPoint] ?? {};
    // Such a router turns this pod away, or may want a PROXY header from it.
    if (proxyProtocolFrom || (knowsClients && plan.allowedCIDRBlocks.length > 0)) return;
    if (proxy !== 'HcpRouter' || !loadBalancer || !host) return;
    const { serviceName, port } = loadBalancer;
    try {
      await this.network.ask(`https://${serviceName}:${port}`, host, this.signal);
    } catch (error) {
      const message = `The API does not answer as ${host} through the Service ${serviceName}: ${messageOf(error)}`;
      throw new Error(message, { cause: error });
    }
  }

  private async checkName({ hcp }: Published, { visibility, host }: Endpoint): Promise<void> {
    if (visibility !== 'Public' || !host || isIP(host)) return;
    const gone = `The name ${host} no longer has a DNS record.`;
    const hasRecord = await this.network.hasRecord(host);
    // The stored message carries what was known over a restart of this operator.
    if (hasRecord === true || findCondition(hcp, 'Available')?.message === gone) this.resolved.add(host);
    if (hasRecord === false && this.resolved.has(host)) throw new Error(gone);
  }
}
