import { GROUP } from '../../../../lib/api/group';
import { OLM_NAMESPACE } from '../../../../lib/api/names';
import type { Olm } from '../../../../lib/api/types.generated';
import { PLACEMENT_ANNOTATIONS, guestNamespace, placementAnnotations } from '../../../../lib/olm/objects';
import { namespaceOf } from '../../../../lib/olm/settings';
import { Namespace, ignoreStatus, type KubeClient, type KubeObject } from '../../../runtime';

/** Says that a namespace's placement is the host's, and so goes when it is no longer declared. */
const PLACED = `${GROUP}/placed-by-host`;
const KEYS = [PLACED, ...Object.values(PLACEMENT_ANNOTATIONS)];

type Annotations = Record<string, string>;

function wantedNamespaces({ extensions = [], controlPlaneExtensions = [] }: Olm): Map<string, Annotations> {
  const wanted = new Map<string, Annotations>([[OLM_NAMESPACE, {}]]);
  for (const { namespace } of controlPlaneExtensions.flatMap(({ permissions = [] }) => permissions)) {
    if (namespace) wanted.set(namespace, {});
  }
  for (const extension of extensions) {
    const placement = placementAnnotations(extension);
    wanted.set(namespaceOf(extension), Object.keys(placement).length > 0 ? { ...placement, [PLACED]: 'true' } : {});
  }
  return wanted;
}

/** Creates the namespaces that are missing, and keeps their placement. None is owned: they may hold users' data. */
export async function keepNamespaces(guest: KubeClient, olm: Olm, live: readonly KubeObject[]): Promise<void> {
  const wanted = wantedNamespaces(olm);
  for (const { name, annotations: present = {} } of live.map(({ metadata }) => metadata)) {
    const declared = wanted.get(name) ?? {};
    wanted.delete(name);
    if (!(PLACED in declared || PLACED in present) || KEYS.every((key) => present[key] === declared[key])) continue;
    const annotations = Object.fromEntries(KEYS.map((key) => [key, declared[key] ?? null]));
    await ignoreStatus([404], guest.patch(Namespace, { name }, { metadata: { annotations } }));
  }
  for (const [name, annotations] of wanted) await ignoreStatus([409], guest.create(guestNamespace(name, annotations)));
}
