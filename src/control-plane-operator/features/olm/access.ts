import { OLM_NAMESPACE } from '../../../../lib/api/names';
import type { ControlPlaneExtension } from '../../../../lib/api/types.generated';
import {
  allow,
  asUser,
  clusterRoleBinding,
  grant,
  grantClusterWide,
  type PolicyRule,
  READ,
} from '../../../../lib/kubernetes/rbac';
import { OLM_GROUP } from '../../../../lib/olm/objects';
import type { Manifest } from '../../../runtime';
import { guestKubeconfig } from '../../core/credentials';
import type { CertificateSpec } from '../../framework';

export const CATALOGD = 'catalogd';
export const OPERATOR_CONTROLLER = 'operator-controller';

/** Both controllers take their pull secrets from the service account that they believe to be. */
export const controllerUser = (controller: string): string => `system:serviceaccount:${OLM_NAMESPACE}:${controller}`;

/** Nobody can sign in under a name that starts with `system:`. */
export const extensionUser = ({ name }: ControlPlaneExtension): string => `system:extension:${name}`;

export const kubeconfigSecret = (workload: string): string => `${workload}-kubeconfig`;

export const kubeconfigFor = (workload: string, user: string): CertificateSpec =>
  guestKubeconfig(kubeconfigSecret(workload), user);

type Permission = PolicyRule & { readonly namespace?: string };

/** A role and its binding for each namespace that the permissions name, and for the cluster. */
function grantAll(name: string, user: string, permissions: readonly Permission[]): Manifest[] {
  return [...new Set(permissions.map(({ namespace }) => namespace))].flatMap((scope) => {
    const rules = permissions.flatMap(({ namespace, ...rule }) => (namespace === scope ? [rule] : []));
    return scope ? grant({ name, namespace: scope }, rules, asUser(user)) : grantClusterWide(name, rules, asUser(user));
  });
}

const namespace = OLM_NAMESPACE;

const CATALOGD_PERMISSIONS: readonly Permission[] = [
  allow(OLM_GROUP, 'clustercatalogs', `${READ} patch update`),
  allow(OLM_GROUP, 'clustercatalogs/status', 'get patch update'),
  allow(OLM_GROUP, 'clustercatalogs/finalizers', 'update'),
  { namespace, ...allow('', 'secrets serviceaccounts', READ) },
  { namespace, ...allow('', 'events', 'create patch') },
  { namespace, ...allow('coordination.k8s.io', 'leases', 'get create update') },
];

/** As in OLM's own manifests, operator-controller is an administrator: a bundle may hold any role. */
export const CONTROLLER_ACCESS: readonly Manifest[] = [
  ...grantAll(`hypershift:olm:${CATALOGD}`, controllerUser(CATALOGD), CATALOGD_PERMISSIONS),
  clusterRoleBinding(
    `hypershift:olm:${OPERATOR_CONTROLLER}`,
    'cluster-admin',
    asUser(controllerUser(OPERATOR_CONTROLLER)),
  ),
];

export const extensionAccess = (extension: ControlPlaneExtension): Manifest[] =>
  grantAll(`hypershift:extension:${extension.name}`, extensionUser(extension), extension.permissions ?? []);
