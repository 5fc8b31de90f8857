import { LOCAL_DOMAIN, noProxyEntries } from '../../../../lib/api/hostnames';
import type { ServiceName } from '../../../../lib/api/services';
import { httpsUrl, overlaps, parseAddress, parseCidr } from '../../../../lib/util/addresses';
import { type Container, encodeSecretData, hashOf, type Manifest, Secret } from '../../../runtime';
import { guestNetworks } from '../../core/networks';
import type { ControlPlane } from '../../framework';
import { inSystem } from './guest/objects';

/** The proxy settings of nodes, in the shape that Ignition takes. */
export interface HttpProxy {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy: string[];
}

const NODE_SERVICES: readonly ServiceName[] = ['APIServer', 'Konnectivity', 'Ignition'];
const ALWAYS_DIRECT = ['localhost', '127.0.0.1', '::1', '.svc', '.cluster.local', `.${LOCAL_DOMAIN}`];
const METADATA_SERVICES = ['169.254.169.254', 'metadata.google.internal'];

/** The declared proxy, with all that no proxy could reach added to its exceptions. */
export function httpProxy(cp: ControlPlane): HttpProxy | undefined {
  const { spec, plan } = cp;
  const declared = spec.configuration?.proxy;
  if (!declared?.httpProxy && !declared?.httpsProxy) return undefined;
  const { pods, services, advertiseAddress } = guestNetworks(spec);
  const privateServices = NODE_SERVICES.filter((service) => {
    const entryPoint = plan.services[service]?.dataPlane.entryPoint;
    return entryPoint !== undefined && plan.entryPoints[entryPoint]?.visibility === 'Private';
  });
  const noProxy = new Set([
    ...ALWAYS_DIRECT,
    ...METADATA_SERVICES,
    advertiseAddress,
    ...services,
    ...[...pods, ...(spec.networking?.machineNetwork ?? [])].map(({ cidr }) => cidr),
    ...privateServices.map((service) => cp.endpoint(service, 'nodes').host),
    ...noProxyEntries(declared.noProxy),
  ]);
  return {
    httpProxy: declared.httpProxy || undefined,
    httpsProxy: declared.httpsProxy || undefined,
    noProxy: [...noProxy],
  };
}

/** The proxy for a URL, by the rules of Go's programs. curl and Node.js have other rules, so they are given the result. */
export function proxyFor(proxy: HttpProxy | undefined, url: string): string | undefined {
  if (!proxy) return undefined;
  const { protocol, hostname } = new URL(url);
  const address = parseAddress(hostname.replace(/^\[|\]$/g, ''));
  const isExcepted = (entry: string): boolean => {
    if (entry === '*') return true;
    const range = parseCidr(entry) ?? parseAddress(entry);
    if (address || range) return address !== undefined && range !== undefined && overlaps(address, range);
    const domain = entry.replace(/^\*\./, '.');
    return domain.startsWith('.') ? hostname.endsWith(domain) : `.${hostname}`.endsWith(`.${domain}`);
  };
  if (proxy.noProxy.some(isExcepted)) return undefined;
  return protocol === 'https:' ? proxy.httpsProxy : proxy.httpProxy;
}

export function proxyEnvironment(proxy: HttpProxy | undefined): Record<string, string> {
  if (!proxy) return {};
  return { HTTP_PROXY: proxy.httpProxy ?? '', HTTPS_PROXY: proxy.httpsProxy ?? '', NO_PROXY: proxy.noProxy.join(',') };
}

/** The name changes with the URL, which restarts the pods. The UID keeps the name from giving a password away. */
const secretName = ({ hcp }: ControlPlane, url: string): string =>
  `http-proxy-${hashOf([hcp.metadata.uid, url]).slice(0, 8)}`;

/** The Secret that gives our pods in the guest the proxy's URL, which may hold a password. */
export function proxySecrets(cp: ControlPlane): Manifest[] {
  const url = cp.spec.configuration?.proxy?.httpsProxy;
  return url ? [{ ...Secret.type, metadata: inSystem(secretName(cp, url)), data: encodeSecretData({ url }) }] : [];
}

/** Sets the variable `name` of a pod in kube-system to the proxy's URL, if nodes reach `service` through it. */
export function proxyVariable(cp: ControlPlane, service: ServiceName, name: string): NonNullable<Container['env']> {
  const { host, port } = cp.endpoint(service, 'nodes');
  const url = proxyFor(httpProxy(cp), httpsUrl(host, port));
  return url ? [{ name, valueFrom: { secretKeyRef: { name: secretName(cp, url), key: 'url' } } }] : [];
}
