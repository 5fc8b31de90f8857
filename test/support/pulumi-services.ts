import { createHash } from 'node:crypto';
import type { RecordedResource } from './pulumi';

// What the mocks of Azure and GCP share: on both, a Service makes its own load balancer.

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
