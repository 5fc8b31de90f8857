import { list, stringMap, text, texts } from '../resources';

export type Labels = Readonly<Record<string, string>>;

export function hasLabels(labels: Labels, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => labels[key] === value);
}

function holds(expression: unknown, labels: Labels): boolean {
  const key = text(expression, 'key') ?? '';
  const exists = Object.hasOwn(labels, key);
  const isListed = exists && texts(expression, 'values').includes(labels[key] ?? '');
  const results = { In: isListed, NotIn: !isListed, Exists: exists, DoesNotExist: !exists };
  return Object.entries(results).some(([operator, result]) => result && operator === text(expression, 'operator'));
}

/** Whether a label selector matches. An empty one matches everything. */
export function selects(selector: unknown, labels: Labels): boolean {
  return (
    hasLabels(labels, stringMap(selector, 'matchLabels')) &&
    list(selector, 'matchExpressions').every((expression) => holds(expression, labels))
  );
}

export function labelsText(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}
