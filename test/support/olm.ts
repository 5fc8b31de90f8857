import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testData } from './test-data';

/** The ConfigMap that `olm.crds` names, filled from the outside test data. */
export function olmCrdsConfigMap(name: string) {
  const folder = testData('crds/olm');
  const data = Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'clusters' }, data };
}
