import { isObject, valueAt } from '../../util/json';
import { memoized } from '../../util/memoized';
import { nearMiss } from '../../util/near-miss';
import { PLATFORM_TYPES } from '../../api/platforms';
import { type FieldProblem, type FieldPath, formatPath, quote } from '../../util/problems';
import { traitsOf } from '../../publishing/platforms';
import { ALLOW_LIST } from './rule';

/** The path of each platform's access field. */
const ACCESS_PATHS: ReadonlyMap<unknown, FieldPath> = new Map(
  PLATFORM_TYPES.flatMap((type) => {
    const { access } = traitsOf({ type });
    return access ? [[type, ['spec', 'platform', ...access.path]] as const] : [];
  }),
);
const ACCESS_FIELDS = [...new Set([...ACCESS_PATHS.values(), ALLOW_LIST].map((path) => String(path.at(-1))))];

/** Maps with free-form keys, which are not field names. */
const FREE_MAPS = ['labels', 'annotations', 'nodeSelector', 'nodeLabels', 'matchLabels', 'managedFields', 'status'];

function* keysOf(value: unknown, path: FieldPath): Iterable<[string, unknown, FieldPath]> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* keysOf(item, [...path, index]);
  }
  if (!isObject(value)) return;
  for (const [key, field] of Object.entries(value)) {
    if (field === undefined || FREE_MAPS.includes(key)) continue;
    yield [key, field, [...path, key]];
    yield* keysOf(field, [...path, key]);
  }
}

const accessFieldLike = memoized((key) => nearMiss(key, ACCESS_FIELDS));

/**
 * Finds the fields that restrict access wherever they would be ignored, even inside blocks that pass through unread:
 * an ignored one leaves the cluster more open than its author believes. `show` formats a path for a message.
 */
export function* strayAccessFields(
  object: unknown,
  isCluster: boolean,
  show: (path: FieldPath) => string,
): Iterable<FieldProblem> {
  const platform = valueAt(object, ['spec', 'platform', 'type']);
  for (const [key, value, path] of keysOf(object, [])) {
    const field = accessFieldLike(key);
    if (!field) continue;
    const expected = field === ALLOW_LIST.at(-1) ? ALLOW_LIST : ACCESS_PATHS.get(platform);
    if (!expected) {
      yield {
        path,
        message: `${field} has no effect on platform ${quote(platform)}, which is always public: remove it`,
      };
    } else if (!isCluster) {
      yield { path, message: `${field} has no effect on a NodePool: set ${formatPath(expected)} on its HostedCluster` };
    } else if (formatPath(expected) !== formatPath(path)) {
      const isMisspelt = formatPath(expected.slice(0, -1)) === formatPath(path.slice(0, -1));
      const cure = isMisspelt ? `did you mean ${expected.at(-1)}?` : `move it to ${show(expected)}`;
      yield {
        path,
        message: `${quote(key)} would be ignored here, leaving the cluster more open than you meant: ${cure}`,
      };
    } else if (value === null) {
      yield { path, message: `${field} is empty, which would mean the default: give it a value, or remove it` };
    }
  }
}
