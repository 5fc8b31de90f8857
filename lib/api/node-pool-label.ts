import { GROUP } from './group';

/** Names the pool on its nodes, and on every object that exists for it. */
export const NODE_POOL_LABEL = `${GROUP}/node-pool`;
