import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { phaseOf, rankOf } from './phases';

export interface Placed {
  readonly source: ApiObject;
  /** An object is created after all those of a lower rank, and deleted before them. */
  readonly rank: number;
  /** Those among the objects that `addDependency` put before it. */
  readonly after: readonly ApiObject[];
}

export const CYCLE = 'depends on itself through other objects: remove one addDependency';

export function objectsUnder(construct: IConstruct): ApiObject[] {
  return construct.node.findAll().filter((child) => ApiObject.isApiObject(child));
}

/** Sorts by phase, then by dependency. An object that depends on a later one takes that one's rank. */
export function inApplyOrder(objects: readonly ApiObject[], onCycle: (object: ApiObject) => void): Placed[] {
  const given = new Set(objects);
  const placed = new Map<ApiObject, Placed>();
  const entered = new Set<ApiObject>();
  const place = (source: ApiObject): number => {
    const done = placed.get(source);
    if (done) return done.rank;
    const ownRank = rankOf(phaseOf(source.kind));
    if (entered.has(source)) {
      onCycle(source);
      return ownRank;
    }
    entered.add(source);
    const after = source.node.scopes
      .flatMap((scope) => scope.node.dependencies.flatMap(objectsUnder))
      .filter((other) => other !== source && given.has(other));
    const rank = Math.max(ownRank, ...after.map(place));
    placed.set(source, { source, rank, after });
    return rank;
  };
  for (const source of objects) place(source);
  return [...placed.values()].sort((a, b) => a.rank - b.rank);
}
