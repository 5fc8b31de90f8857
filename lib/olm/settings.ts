import { DEFAULT_CRDS_CONFIG_MAP } from '../api/defaults';
import { componentImage } from '../api/releases';
import type { Catalog, Extension, HostedClusterSpec, Olm } from '../api/types.generated';

const OPERATORHUB: Catalog = {
  name: 'operatorhubio',
  image: 'quay.io/operatorhubio/catalog:latest',
  pollIntervalMinutes: 60,
};

export const catalogsOf = ({ catalogs = [OPERATORHUB] }: Olm): readonly Catalog[] => catalogs;

export const crdsNameOf = ({ crds }: Olm): string => crds?.name || DEFAULT_CRDS_CONFIG_MAP;

export const namespaceOf = ({ name, namespace = name }: Extension): string => namespace;

/** Without the images of bundles and of what they run, which only a catalog can tell. */
export function olmImages(spec: Pick<HostedClusterSpec, 'olm' | 'release'>): string[] {
  if (!spec.olm) return [];
  const declared = [...catalogsOf(spec.olm), ...(spec.olm.controlPlaneExtensions ?? [])];
  return [
    componentImage(spec, 'catalogd'),
    componentImage(spec, 'operator-controller'),
    ...declared.map(({ image }) => image),
  ];
}

/** The minor number of a version such as 1.34 or 1.34.3. */
export const minorOf = (version: string): number => Number(version.split('.')[1]);

export const isPast = (version: string, limit: string | undefined): boolean =>
  limit !== undefined && minorOf(version) > minorOf(limit);
