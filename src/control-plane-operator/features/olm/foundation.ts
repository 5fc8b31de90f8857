import { OLM_NAMESPACE } from '../../../../lib/api/names';
import type { Olm } from '../../../../lib/api/types.generated';
import { OLM_GROUP } from '../../../../lib/olm/objects';
import { crdsNameOf } from '../../../../lib/olm/settings';
import { Secret, ServiceAccount, type Manifest } from '../../../runtime';
import { PULL_SECRET, type ControlPlane } from '../../framework';
import { manifestsIn, usersManifests } from '../workers/guest/user-manifests';
import { CATALOGD, CONTROLLER_ACCESS, OPERATOR_CONTROLLER, extensionAccess } from './access';
import { ClusterCatalog, ClusterExtension } from './kinds';

/** OLM's two CRDs. Whatever else the ConfigMap holds is left out, so a whole release manifest will do. */
function definitions(cp: ControlPlane, olm: Olm): Manifest[] {
  const source = crdsNameOf(olm);
  const keptElsewhere = usersManifests(cp);
  return [ClusterCatalog, ClusterExtension].flatMap(({ plural }) => {
    const name = `${plural}.${OLM_GROUP}`;
    const isIt = ({ kind, metadata }: Manifest): boolean =>
      kind === 'CustomResourceDefinition' && metadata.name === name;
    // Two owners would take it from each other without end.
    if (keptElsewhere.some(isIt)) return [];
    const found = manifestsIn(cp, [source]).find(isIt);
    if (!found) throw new Error(`The ConfigMap ${source} lacks the CRD ${name}: fill it from \`hsc crds olm\`.`);
    return found;
  });
}

/** What is never deleted from the guest. A guest adds pull secrets for its own catalogs to the service accounts. */
export function permanentObjects(cp: ControlPlane, olm: Olm): Manifest[] {
  const account = (name: string): Manifest => ({
    ...ServiceAccount.type,
    metadata: { name, namespace: OLM_NAMESPACE },
  });
  return [...definitions(cp, olm), account(CATALOGD), account(OPERATOR_CONTROLLER)];
}

/** What goes when OLM is turned off. */
export function accessObjects({ spec, secrets }: ControlPlane, olm: Olm): Manifest[] {
  const data = spec.pullSecret?.name ? secrets.get(PULL_SECRET)?.data : undefined;
  const metadata = { name: PULL_SECRET, namespace: OLM_NAMESPACE };
  return [
    ...CONTROLLER_ACCESS,
    ...(olm.controlPlaneExtensions ?? []).flatMap(extensionAccess),
    ...(data ? [{ ...Secret.type, metadata, type: 'kubernetes.io/dockerconfigjson', data }] : []),
  ];
}
