export { ADMIN_KUBECONFIG, PULL_SECRET, importedName } from '../../contracts/control-plane';
export { API_SERVER, kubernetesOf, untilApiServes } from './components';
export type * from './context';
export * from './feature';
export { INTERNAL_API_URL } from './guest';
export { ROOT_CA } from './keys';
export * from '../../contracts/pods';
export { type Flags, NON_ROOT_ID, toArgs, toEnv } from '../../../lib/kubernetes/pods';
export * from './rollout';
