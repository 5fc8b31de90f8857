import * as z from 'zod';
import { block, count, localReference, optional, port, required, text } from './fields';

const condition = block('Condition', {
  type: required(text, 'What the condition is about.'),
  status: required(z.enum(['True', 'False', 'Unknown']), 'Whether it holds.'),
  reason: required(text, 'The cause, in one word.'),
  message: required(z.string(), 'The cause, for people.'),
  lastTransitionTime: required(text, 'When the status last changed.'),
  observedGeneration: optional(z.int(), 'The generation of the object that this describes.'),
});

const conditions = optional(z.array(condition), 'The state of the object.');

export const hostedClusterStatus = block('HostedClusterStatus', {
  conditions,
  controlPlaneEndpoint: optional(
    block('ApiEndpoint', { host: required(text, 'The name or address.'), port: required(port, 'The port.') }),
    'Where clients reach the API server.',
  ),
  kubeconfig: optional(localReference, "A Secret whose key `kubeconfig` holds the administrator's credentials."),
});

export const nodePoolStatus = block('NodePoolStatus', {
  conditions,
  replicas: optional(count, 'The number of nodes that have joined.'),
});

export const sharedIngressMemberStatus = block('SharedIngressMemberStatus', { conditions });
