import type { ServiceName } from './services';

export const LOCAL_DOMAIN = 'hypershift.local';
export const MAX_LABEL_LENGTH = 63;

const NAMES: Readonly<Record<ServiceName, { prefix: string; route: string; local: string }>> = {
  APIServer: { prefix: 'api', route: 'kube-apiserver', local: 'api' },
  OAuthServer: { prefix: 'oauth', route: 'oauth', local: 'oauth.apps' },
  Konnectivity: { prefix: 'konnectivity', route: 'konnectivity-server', local: 'konnectivity-server.apps' },
  Ignition: { prefix: 'ignition', route: 'ignition-server', local: 'ignition-server.apps' },
};

export function controlPlaneNamespace(namespace: string, name: string): string {
  return `${namespace}-${name.replaceAll('.', '-')}`;
}

export function derivedHostname(service: ServiceName, clusterName: string, domain: string): string {
  return `${NAMES[service].prefix}-${clusterName}.${domain}`.toLowerCase();
}

export function privateZone(clusterName: string): string {
  return `${clusterName}.${LOCAL_DOMAIN}`;
}

/** The name that resolves inside the guest network only. */
export function localHostname(service: ServiceName, clusterName: string): string {
  return `${NAMES[service].local}.${privateZone(clusterName)}`;
}

export function isLocalHostname(host: string): boolean {
  return host.toLowerCase().endsWith(`.${LOCAL_DOMAIN}`);
}

export function routeName(service: ServiceName): string {
  return NAMES[service].route;
}

/** The host of a Route that names none. */
export function defaultRouteHost(service: ServiceName, namespace: string, ingressDomain: string): string {
  return `${shortenLabel(`${routeName(service)}-${namespace}`)}.${ingressDomain.toLowerCase()}`;
}

/** The domain above a hostname, unless that would be a top-level domain. */
export function parentDomain(host: string): string | undefined {
  const parent = host.slice(host.indexOf('.') + 1);
  return parent.includes('.') ? parent : undefined;
}

/** Whether a certificate or DNS name, which may start with a `*` label, stands for the host. */
export function nameCovers(name: string, host: string): boolean {
  const [pattern, wanted] = [name.toLowerCase(), host.toLowerCase()];
  return pattern === wanted || pattern === wanted.replace(/^[^.]+/, '*');
}

/** Keeps a label under `limit` characters. The default gives the same hosts as upstream, so that none moves. */
export function shortenLabel(label: string, limit: number = MAX_LABEL_LENGTH): string {
  return label.length < limit ? label : `${label.slice(0, limit - 10)}-${fnv1a(label)}`;
}

/** It follows the host, so that a rename never changes the route of a name that stays. */
export function tlsRouteName(service: ServiceName, host: string): string {
  return `${routeName(service)}-${fnv1a(host)}`;
}

function fnv1a(text: string): string {
  const hash = Buffer.from(text).reduce((state, byte) => Math.imul(state ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

export const noProxyEntries = (noProxy = ''): string[] =>
  noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
