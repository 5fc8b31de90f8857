import { block, count, optional } from './fields';
import { conditions } from './status';

export const nodePoolStatus = block('NodePoolStatus', {
  conditions,
  replicas: optional(count, 'The number of nodes that have joined.'),
});
