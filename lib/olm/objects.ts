import { GROUP } from '../api/group';
import type { Catalog, Extension, ExtensionToleration } from '../api/types.generated';
import { namespaceOf } from './settings';

export const OLM_GROUP = 'olm.operatorframework.io';
export const OLM_API_VERSION = `${OLM_GROUP}/v1`;

/** What an extension selects its catalog by. */
export const CATALOG_NAME_LABEL = `${OLM_GROUP}/metadata.name`;

/** On a ClusterExtension: the newest minor version of the guest that it works with. */
export const MAX_VERSION_ANNOTATION = `${GROUP}/max-kubernetes-version`;

export interface GuestObject {
  apiVersion: string;
  kind: string;
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec?: object;
}

// Both specs spell out the CRDs' defaults, so that they equal what the API server stores.

export function clusterCatalog({ name, image, priority = 0, pollIntervalMinutes }: Catalog): GuestObject {
  const source = { type: 'Image', image: { ref: image, pollIntervalMinutes } };
  return {
    apiVersion: OLM_API_VERSION,
    kind: 'ClusterCatalog',
    metadata: { name, labels: { [CATALOG_NAME_LABEL]: name } },
    spec: { source, priority, availabilityMode: 'Available' },
  };
}

export function clusterExtension(extension: Extension): GuestObject {
  const { name, packageName = name, version, channels, maxKubernetesVersion } = extension;
  const catalog = {
    packageName,
    version,
    channels: channels?.length ? channels : undefined,
    selector: extension.catalog && { matchLabels: { [CATALOG_NAME_LABEL]: extension.catalog } },
    upgradeConstraintPolicy: extension.upgradeConstraintPolicy ?? 'CatalogProvided',
  };
  return {
    apiVersion: OLM_API_VERSION,
    kind: 'ClusterExtension',
    metadata: {
      name,
      ...(maxKubernetesVersion && { annotations: { [MAX_VERSION_ANNOTATION]: maxKubernetesVersion } }),
    },
    spec: { namespace: namespaceOf(extension), source: { sourceType: 'Catalog', catalog } },
  };
}

export function podToleration({ key, value, effect }: ExtensionToleration): ExtensionToleration & { operator: string } {
  return { key, operator: value === undefined ? 'Exists' : 'Equal', value, effect };
}

/** The stable API of OLM v1 cannot place pods, so these two admission plugins do it, by namespace. */
export const PLACEMENT_PLUGINS = ['PodNodeSelector', 'PodTolerationRestriction'];
export const PLACEMENT_ANNOTATIONS = {
  nodeSelector: 'scheduler.alpha.kubernetes.io/node-selector',
  tolerations: 'scheduler.alpha.kubernetes.io/defaultTolerations',
};

export function placementAnnotations({ nodeSelector = {}, tolerations = [] }: Extension): Record<string, string> {
  const labels = Object.entries(nodeSelector).map((label) => label.join('='));
  return {
    ...(labels.length > 0 && { [PLACEMENT_ANNOTATIONS.nodeSelector]: labels.sort().join(',') }),
    ...(tolerations.length > 0 && {
      [PLACEMENT_ANNOTATIONS.tolerations]: JSON.stringify(tolerations.map(podToleration)),
    }),
  };
}

export function guestNamespace(name: string, annotations: Record<string, string> = {}): GuestObject {
  const metadata = { name, ...(Object.keys(annotations).length > 0 && { annotations }) };
  return { apiVersion: 'v1', kind: 'Namespace', metadata };
}
