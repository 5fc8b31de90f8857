import { createHash } from 'node:crypto';
import { Provider } from '@pulumi/kubernetes/provider';
import type { RecordedResource } from './pulumi';

// What the tests of Azure and GCP share: on both, a Service makes its own load balancer.

export const digest = (text: string) => createHash('sha256').update(text).digest('hex');

export const guidOf = (text: string) =>
  digest(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');

/** An address that starts with two given octets, and is the same whenever `text` is. */
export const addressIn = (firstOctets: string, text: string) =>
  [firstOctets, ...Buffer.from(digest(text), 'hex').subarray(0, 2)].join('.');

export const isBalancedService = ({ inputs }: RecordedResource) =>
  inputs.kind === 'Service' && inputs.spec.type === 'LoadBalancer';

export const serviceAddress = ({ outputs }: RecordedResource): string => outputs.status.loadBalancer.ingress[0].ip;

/** Both cloud providers name a Service's frontend or forwarding rule for its UID. */
export const frontendName = ({ outputs }: RecordedResource) =>
  `a${outputs.metadata.uid.replaceAll('-', '')}`.slice(0, 32);

export function balancedServiceState({ inputs: { metadata, spec } }: RecordedResource, internal: boolean) {
  const name = `${metadata.namespace}/${metadata.name}`;
  const ip = spec.loadBalancerIP ?? addressIn(internal ? '10.100' : '203.0', name);
  return { metadata: { ...metadata, uid: guidOf(name) }, status: { loadBalancer: { ingress: [{ ip }] } } };
}

export const kubernetesProvider = () => new Provider('kubernetes', {});

const LABELS = { APIServer: 'api', OAuthServer: 'oauth', Konnectivity: 'konnectivity', Ignition: 'ignition' };

/** `publishing` with a hostname for the first services. */
export function named(count: number, hostname = (label: string) => `${label}.my-cluster.example.com`) {
  const routes = Object.entries(LABELS).map(([service, label]) => [
    service,
    { type: 'Route', hostname: hostname(label) },
  ]);
  return { services: Object.fromEntries(routes.slice(0, count)) };
}

export function outputsOf({ endpoints, kubeconfig, manifests, privateLink, dnsTargets, pendingServices }: any) {
  return { endpoints, kubeconfig, manifests, privateLink, dnsTargets, pendingServices };
}

/** A program that builds one mode. Its `management` and `guest` are merged with those of the overrides. */
export const modeOf =
  (program: (args: any) => unknown, args: any) =>
  (overrides: any = {}) =>
    program({
      ...args,
      ...overrides,
      management: { ...args.management, ...overrides.management },
      guest: { ...args.guest, ...overrides.guest },
    });
