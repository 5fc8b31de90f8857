import { LABEL_KEY } from '../api/olm';
import { OLM_NAMESPACE } from '../api/names';
import type { Catalog, Extension } from '../api/types.generated';
import { placementAnnotations } from './objects';
import { namespaceOf } from './settings';
import type { FieldProblem } from '../util/problems';

// Checks of one catalog or extension, with paths relative to it. The cluster's rules and the constructs share them.

export function* catalogProblems({ image, pollIntervalMinutes }: Catalog): Iterable<FieldProblem> {
  if (pollIntervalMinutes === undefined || !image.includes('@')) return;
  const message = 'an image named by its digest never changes: remove pollIntervalMinutes, or name a tag';
  yield { path: ['pollIntervalMinutes'], message };
}

export function* selectorProblems({ nodeSelector = {} }: Pick<Extension, 'nodeSelector'>): Iterable<FieldProblem> {
  for (const key of Object.keys(nodeSelector).filter((name) => !LABEL_KEY.test(name))) {
    const message = `${JSON.stringify(key)} is not a label key: use one such as example.com/role`;
    yield { path: ['nodeSelector', key], message };
  }
}

export const isSharedNamespace = (name: string): boolean =>
  ['default', 'kube-system', 'kube-public', 'kube-node-lease'].includes(name);

export function* extensionProblems(extension: Extension): Iterable<FieldProblem> {
  yield* selectorProblems(extension);
  const namespace = namespaceOf(extension);
  if (namespace === OLM_NAMESPACE) {
    yield { path: ['namespace'], message: `${namespace} is for OLM's own state: choose another namespace` };
  } else if (isSharedNamespace(namespace) && Object.keys(placementAnnotations(extension)).length > 0) {
    const message = `nodeSelector and tolerations would apply to every pod in ${namespace}: give the extension its own namespace`;
    yield { path: ['namespace'], message };
  }
}
