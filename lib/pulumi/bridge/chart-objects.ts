import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { hasPlaceholder } from '../../api/placeholders';
import { withArgoCdAnnotations } from '../../constructs/gitops';
import { OrderedChart } from '../../constructs/ordered-chart';
import { type Phase, phaseOf, PHASES } from '../../constructs/phases';
import { ArgumentProblems } from '../shared/arguments';
import { isPlainObject } from './tokens';

export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly annotations?: Readonly<Record<string, string>>;
  };
  readonly [field: string]: unknown;
}

export interface ChartObject {
  readonly source: ApiObject;
  readonly manifest: Manifest;
  /** An object is created after all those of a lower rank, and deleted before them. */
  readonly rank: number;
  /** The objects of this chart that `addDependency` put before it. */
  readonly after: readonly ApiObject[];
}

export const rankOf = (phase: Phase): number => PHASES.indexOf(phase);

/** A chart's objects in the order of their creation. Throws if the chart cannot be applied. */
export function chartObjects(chart: Chart): ChartObject[] {
  const problems = new ArgumentProblems(`Chart "${chart.node.path}"`);
  for (const construct of chart.node.findAll()) {
    for (const message of construct.node.validate()) problems.add(construct.node.path, message);
  }
  const sources = objectsUnder(chart);
  const argoCd = chart instanceof OrderedChart ? chart.argoCd : undefined;
  const inChart = new Set(sources);
  const objects = sources.map((source) => ({
    source,
    manifest: withArgoCdAnnotations(source.toJson() as Manifest, argoCd),
    rank: rankOf(phaseOf(source.kind)),
    after: source.node.scopes
      .flatMap((scope) => scope.node.dependencies.flatMap(objectsUnder))
      .filter((other) => other !== source && inChart.has(other)),
  }));
  checkIdentities(objects, problems);
  const ordered = inOrder(objects, problems);
  problems.throwIfAny();
  return ordered;
}

function objectsUnder(construct: IConstruct): ApiObject[] {
  return construct.node.findAll().filter((child) => ApiObject.isApiObject(child));
}

/** `namespace/name`, or the name alone. */
export function qualifiedName({ metadata }: Manifest): string {
  return metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}

function checkIdentities(objects: readonly ChartObject[], problems: ArgumentProblems): void {
  const paths = new Map<string, string>();
  for (const { source, manifest } of objects) {
    const path = source.node.path;
    const identity = `${source.apiGroup} ${manifest.kind} ${qualifiedName(manifest)}`;
    if (hasPlaceholder(identity)) problems.add(`${path}.metadata`, 'a name or namespace cannot be an Output');
    if (paths.has(identity)) problems.add(path, `is the same ${manifest.kind} as ${paths.get(identity)}: rename one`);
    paths.set(identity, path);
    for (const place of tokenKeys(manifest, path)) problems.add(place, 'a map key cannot be an Output');
  }
}

function tokenKeys(data: unknown, path: string): string[] {
  if (Array.isArray(data)) return data.flatMap((item, index) => tokenKeys(item, `${path}[${index}]`));
  if (!isPlainObject(data)) return [];
  return Object.entries(data).flatMap(([key, value]) =>
    hasPlaceholder(key) ? [path] : tokenKeys(value, `${path}.${key}`),
  );
}

/** Sorts by rank, then by dependency. An object that depends on a later one takes that one's rank. */
function inOrder(objects: readonly ChartObject[], problems: ArgumentProblems): ChartObject[] {
  const bySource = new Map(objects.map((object) => [object.source, object]));
  const placed = new Map<ApiObject, ChartObject>();
  const entered = new Set<ApiObject>();
  const place = (source: ApiObject): number => {
    const object = placed.get(source) ?? bySource.get(source);
    if (!object || placed.has(source)) return object?.rank ?? 0;
    if (entered.has(source)) {
      problems.add(source.node.path, 'depends on itself through other objects: remove one addDependency');
      return object.rank;
    }
    entered.add(source);
    const rank = Math.max(object.rank, ...object.after.map(place));
    placed.set(source, { ...object, rank });
    return rank;
  };
  for (const { source } of objects) place(source);
  return [...placed.values()].sort((a, b) => a.rank - b.rank);
}
