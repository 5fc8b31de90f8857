import { isIP } from 'node:net';
import { checkServerIdentity, type TLSSocket } from 'node:tls';
import { nameCovers } from '../../../lib/api/hostnames';
import type { ServiceName } from '../../../lib/api/services';
import type { Endpoint, EntryPoint, PlannedRecord } from '../../../lib/publishing/plan-types';
import { IGNITION_AVAILABLE, NO_NODES } from '../../contracts/control-plane';
import { hostPort } from '../../runtime/connection';
import { findCondition } from '../../runtime/status';
import { type LiveCluster, oneLine } from '../live/clusters';
import { broken, type Check, isBroken, ok, skipped } from './checks';
import type { Entry, ManagementView } from './management-view';
import { Network, reasonOf } from './network';

/** Konnectivity answers only agents, which hold a certificate. */
const HEALTH_PATHS: Readonly<Partial<Record<ServiceName, string>>> = {
  APIServer: '/readyz',
  OAuthServer: '/healthz',
  Ignition: '/healthz',
};

const RECORD_CURES: Readonly<Record<PlannedRecord['owner'], (target: string) => string>> = {
  ExternalDNS: (target) =>
    `external-dns should point it at ${target}: check that it runs, that its domain filter covers the name, and its log`,
  Pulumi: (target) =>
    `Pulumi should point it at ${target}: run pulumi up --refresh, and check that the zone is delegated`,
  User: (target) => `create a record that points it at ${target}`,
  PrivateLink: () => "check that the cluster's private zone is attached to this network, and has its records",
  UpstreamOperator: (target) =>
    `it should point at ${target}: check external-dns, or the private zone, and the operator's log`,
};

export interface ProbeContext {
  readonly cluster: LiveCluster;
  readonly management: ManagementView;
  readonly timeoutMs: number;
  /** This machine is in the guest network. */
  readonly isInGuestNetwork: boolean;
}

export interface EndpointReport {
  readonly service: ServiceName;
  readonly visibility: string;
  readonly address: string | null;
  /** In order, up to the first that is broken. */
  readonly checks: readonly Check[];
}

/** Follows one endpoint hop by hop. */
export class EndpointProbe {
  private readonly network: Network;
  private host?: string;
  private port?: number;
  /** Set when the name leads elsewhere than to the load balancer. That is a fault only if the connection fails. */
  private strayRecord?: Check;

  constructor(
    private readonly context: ProbeContext,
    private readonly endpoint: Endpoint,
    private readonly entryPoint: EntryPoint,
  ) {
    this.network = new Network(context.timeoutMs);
  }

  async run(): Promise<EndpointReport> {
    const checks: Check[] = [];
    try {
      for await (const check of this.hops()) {
        const isRemote = check.hop === 'tcp' || check.hop === 'tls';
        if (isBroken(check) && isRemote && this.strayRecord) checks.splice(1, Infinity, this.strayRecord);
        else checks.push(check);
        if (isBroken(check)) break;
      }
    } finally {
      this.network.close();
    }
    const { service, visibility } = this.endpoint;
    return { service, visibility, address: this.host && this.port ? hostPort(this.host, this.port) : null, checks };
  }

  private async *hops(): AsyncGenerator<Check> {
    const { endpoint, entryPoint } = this;
    const { management, cluster } = this.context;
    const entry = await management.entry(endpoint, entryPoint);
    const host = (this.host = endpoint.host ?? entry.host);
    const port = (this.port = endpoint.port ?? entry.port);
    yield entry.check;
    const dns = host ? await this.lookUp(host, entry) : skipped('dns', 'its address cannot be told');
    yield dns;
    yield* await management.router(endpoint, entryPoint);
    if (this.waitsForNodes) return yield skipped('pods', 'it starts with the first NodePool');
    yield await management.ready(
      'pods',
      cluster.plan.controlPlaneNamespace,
      cluster.plan.services[endpoint.service]?.backend.serviceName ?? '',
    );
    if (host && port && dns.result === 'ok') yield* this.connect(host, port);
    else yield skipped('tcp', 'not probed from here');
  }

  private get waitsForNodes(): boolean {
    const isForNodes = ['Ignition', 'Konnectivity'].includes(this.endpoint.service);
    return isForNodes && findCondition(this.context.cluster.object, IGNITION_AVAILABLE)?.reason === NO_NODES;
  }

  /** A private path that fails from outside the guest network is working as it should. */
  private skipIfOutside(check: Check): Check {
    if (this.endpoint.visibility === 'Public' || this.context.isInGuestNetwork) return check;
    return skipped(check.hop, 'private: run this in the guest network, with --private');
  }

  private async lookUp(host: string, { addresses = [] }: Entry): Promise<Check> {
    if (isIP(host)) return ok('dns', 'not needed');
    const isPublic = this.endpoint.visibility === 'Public';
    const target =
      (isPublic ? (addresses[0] ?? this.entryPoint.address) : 'the private endpoint') ?? "the entry point's address";
    const record = this.context.cluster.plan.records.find(
      ({ name }) => name === host || (name.startsWith('*') && host.endsWith(name.slice(1))),
    );
    const cure = record
      ? RECORD_CURES[record.owner](target)
      : 'wait if it is new; otherwise check the DNS of the management cluster';
    try {
      const found = await this.network.resolve(host);
      const expected = isPublic ? addresses.filter((address) => isIP(address)) : [];
      if (expected.length > 0 && !found.some((address) => expected.includes(address)))
        this.strayRecord = broken(
          'dns',
          `${host} leads to ${found.join(', ')}, and the load balancer is at ${expected.join(', ')}`,
          cure,
        );
      return ok('dns', found.join(', '));
    } catch (error) {
      const reason = reasonOf(error);
      return this.skipIfOutside(
        broken('dns', reason === 'ENOTFOUND' ? `${host} has no record` : `${host} does not resolve (${reason})`, cure),
      );
    }
  }

  private async *connect(host: string, port: number): AsyncGenerator<Check> {
    const { cluster, management } = this.context;
    const socket = await this.network.connect(host, port).catch(reasonOf);
    if (typeof socket === 'string') {
      const { allowedCIDRBlocks } = cluster.plan;
      const cure = `check ${allowedCIDRBlocks.length > 0 ? 'that this machine is in allowedCIDRBlocks, then ' : ''}firewalls, security groups and the load balancer's targets`;
      yield this.skipIfOutside(broken('tcp', `cannot connect to ${hostPort(host, port)} (${socket})`, cure));
      return;
    }
    yield ok('tcp', 'connected');
    const authority = await management.authority(this.endpoint.service);
    const secure = await this.network.handshake(socket, host, authority).catch(reasonOf);
    if (typeof secure === 'string') {
      const cure = this.entryPoint.proxy
        ? 'the router does not serve this name, does not admit this machine, or cannot reach the Service: run hsc verify on the manifests, and check network policies'
        : "check the Service's target port, and network policies";
      yield broken('tls', `the handshake for ${host} failed (${secure})`, cure);
      return;
    }
    yield this.judgeCertificate(secure, host, authority !== undefined);
    yield await this.askHealth(secure, hostPort(host, port));
  }

  private judgeCertificate(socket: TLSSocket, host: string, knowsAuthority: boolean): Check {
    const certificate = socket.getPeerCertificate();
    const named = this.context.cluster.object.spec.configuration?.apiServer?.servingCerts?.namedCertificates ?? [];
    const isUsers =
      ['APIServer', 'OAuthServer'].includes(this.endpoint.service) &&
      named.some(({ names }) => !names?.length || names.some((name) => nameCovers(name, host)));
    const reissue = isUsers
      ? 'replace the certificate in the Secret that namedCertificates names'
      : 'check that the router and Service lead to this service, and that nothing in between ends TLS; then that the operator runs, as it issues the certificate';
    const wrong = (detail: string, cure = reissue): Check => broken('tls', `the certificate ${detail}`, cure);
    if (checkServerIdentity(host, certificate)) {
      const names = oneLine(certificate.subjectaltname ?? String(certificate.subject?.CN));
      return wrong(`is for ${names.replace(/DNS:|IP Address:/g, '')}, not for ${host}`);
    }
    const { valid_from: from, valid_to: to } = certificate;
    if (Date.parse(to) < Date.now()) return wrong(`expired on ${to}`);
    if (Date.parse(from) > Date.now())
      return wrong(`is not valid before ${from}`, "check this machine's clock, and the management cluster's");
    if (socket.authorized) return ok('tls', `valid until ${to}`);
    if (isUsers || !knowsAuthority) return ok('tls', `valid until ${to}; its issuer was not checked`);
    return wrong(`is not from this cluster's CA, but from ${oneLine(String(certificate.issuer?.CN))}`);
  }

  private async askHealth(socket: TLSSocket, address: string): Promise<Check> {
    const { service } = this.endpoint;
    const path = HEALTH_PATHS[service];
    if (!path) return ok('health', 'it completes a handshake');
    const status = await this.network.statusOf(socket, address, path).catch(reasonOf);
    if (status === 200) return ok('health', `${path} answers 200`);
    if (status === 401 || status === 403) return skipped('health', `${path} needs credentials`);
    const { plan } = this.context.cluster;
    const cure = `read its log: kubectl -n ${plan.controlPlaneNamespace} logs -l app=${plan.services[service]?.backend.podLabels.app}`;
    const outcome = typeof status === 'number' ? `answers ${status}` : `failed (${status})`;
    return broken('health', `${path} ${outcome}`, cure);
  }
}
