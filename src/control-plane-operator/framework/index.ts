export { ADMIN_KUBECONFIG, PULL_SECRET, importedName } from '../contract';
export { API_SERVER, untilApiServes } from './components';
export type * from './context';
export * from './feature';
export { INTERNAL_API_URL } from './guest';
export { ROOT_CA } from './keys';
export * from './pods';
export * from './rollout';
