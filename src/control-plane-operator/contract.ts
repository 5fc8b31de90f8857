// What the HyperShift operator and a control plane operator agree on.
import { GROUP } from '../../lib/api/group';
import { hashOf } from '../runtime/hash';

/** The name of its program, Deployment, service account and field manager. */
export const CONTROL_PLANE_OPERATOR = 'control-plane-operator';

/** On a HostedControlPlane: the cluster has had keys, so an empty namespace is a loss and not a fresh start. */
export const INITIALIZED_ANNOTATION = `${GROUP}/initialized`;

/** On a HostedControlPlane: the cluster is being deleted. The answer is the condition below. */
export const TEARDOWN_ANNOTATION = `${GROUP}/teardown`;
export const TEARDOWN_CONDITION = 'CloudResourcesDestroyed';

export const ADMIN_KUBECONFIG = 'admin-kubeconfig';

/** A Secret of this type is for a provider's pods. The control plane operator never loads it. */
export const CLOUD_CREDENTIALS_TYPE = `${GROUP}/cloud-credentials`;

/** The copy of the cluster's pull secret. */
export const PULL_SECRET = 'pull-secret';

/** The name, in the control plane namespace, of the copy of a Secret or ConfigMap that the HostedCluster refers to. */
export function importedName(name: string): string {
  return name.length > 248 ? `user-${hashOf(name)}` : `user-${name}`;
}

/** How much longer `pausedUntil` holds: 0 if it does not, and Infinity if it has no end. */
export function pauseLeftMs(pausedUntil: string | undefined, now = Date.now()): number {
  if (pausedUntil === undefined || pausedUntil.toLowerCase() === 'false') return 0;
  const end = Date.parse(pausedUntil);
  // An impossible date pauses too: whoever wrote it wanted nothing touched.
  return Number.isNaN(end) ? Infinity : Math.max(0, end - now);
}
