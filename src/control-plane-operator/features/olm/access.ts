import { OLM_NAMESPACE } from '../../../../lib/api/olm';
import type { ControlPlaneExtension, ExtensionPermission } from '../../../../lib/api/types.generated';
import { OLM_GROUP } from '../../../../lib/olm/objects';
import type { Manifest } from '../../../runtime';
import { CONTROL_PLANE_SIGNER } from '../../core/names';
import { INTERNAL_API_URL, type CertificateSpec } from '../../framework';
import { clusterRoleBinding } from '../workers/guest/objects';

export const CATALOGD = 'catalogd';
export const OPERATOR_CONTROLLER = 'operator-controller';

const RBAC = 'rbac.authorization.k8s.io';

/** Both controllers take their pull secrets from the service account that they believe to be. */
export const controllerUser = (controller: string): string => `system:serviceaccount:${OLM_NAMESPACE}:${controller}`;

/** Nobody can sign in under a name that starts with `system:`. */
export const extensionUser = ({ name }: ControlPlaneExtension): string => `system:extension:${name}`;

export const kubeconfigSecret = (workload: string): string => `${workload}-kubeconfig`;

export function kubeconfigFor(workload: string, user: string): CertificateSpec {
  return {
    name: kubeconfigSecret(workload),
    signer: CONTROL_PLANE_SIGNER,
    commonName: user,
    usages: ['client'],
    kubeconfigFor: INTERNAL_API_URL,
  };
}

/** A role and its binding for each namespace that the permissions name, and for the cluster. */
function grant(name: string, user: string, permissions: readonly ExtensionPermission[]): Manifest[] {
  return [...new Set(permissions.map(({ namespace }) => namespace))].flatMap((scope) => {
    const kind = scope ? 'Role' : 'ClusterRole';
    const common = { apiVersion: `${RBAC}/v1`, metadata: { name, namespace: scope } };
    const rules = permissions.flatMap(({ namespace, ...rule }) => (namespace === scope ? [rule] : []));
    const subjects = [{ apiGroup: RBAC, kind: 'User', name: user }];
    return [
      { ...common, kind, rules },
      { ...common, kind: `${kind}Binding`, roleRef: { apiGroup: RBAC, kind, name }, subjects },
    ];
  });
}

const READ = ['get', 'list', 'watch'];
const namespace = OLM_NAMESPACE;

const CATALOGD_PERMISSIONS: readonly ExtensionPermission[] = [
  { apiGroups: [OLM_GROUP], resources: ['clustercatalogs'], verbs: [...READ, 'patch', 'update'] },
  { apiGroups: [OLM_GROUP], resources: ['clustercatalogs/status'], verbs: ['get', 'patch', 'update'] },
  { apiGroups: [OLM_GROUP], resources: ['clustercatalogs/finalizers'], verbs: ['update'] },
  { namespace, apiGroups: [''], resources: ['secrets', 'serviceaccounts'], verbs: READ },
  { namespace, apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
  { namespace, apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] },
];

/** As in OLM's own manifests, operator-controller is an administrator: a bundle may hold any role. */
export const CONTROLLER_ACCESS: readonly Manifest[] = [
  ...grant(`hypershift:olm:${CATALOGD}`, controllerUser(CATALOGD), CATALOGD_PERMISSIONS),
  clusterRoleBinding(`hypershift:olm:${OPERATOR_CONTROLLER}`, 'cluster-admin', {
    kind: 'User',
    name: controllerUser(OPERATOR_CONTROLLER),
  }),
];

export const extensionAccess = (extension: ControlPlaneExtension): Manifest[] =>
  grant(`hypershift:extension:${extension.name}`, extensionUser(extension), extension.permissions ?? []);
