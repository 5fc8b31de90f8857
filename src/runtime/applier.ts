import { memoized } from '../../lib/util/memoized';
import type { KubeClient } from './client';
import { ownsEveryField, type FieldSet } from './field-ownership';
import { hashOf } from './hash';
import { Informer } from './informer';
import { ConfigMap, type Secret } from './kinds';
import { log } from './log';
import { encodeSecretData, keyOf, type Kind, type KubeObject, type Manifest, type TypeMeta } from './objects';
import {
  MANAGED_BY_LABEL,
  ORIGIN_ANNOTATION,
  annotatedOrigin,
  isMarkedForPruning,
  originAnnotation,
  originOf,
  type Origin,
} from './ownership';
import { ignoreStatus } from './transport';

const SET_ANNOTATION = 'hypershift-constructs.dev/applied-set';
const HASH_ANNOTATION = 'hypershift-constructs.dev/applied-hash';

/** Deleting one of these deletes data, or other people's objects. */
const HOLDS_DATA = [
  'Namespace',
  'CustomResourceDefinition.apiextensions.k8s.io',
  'PersistentVolumeClaim',
  'PersistentVolume',
];

export interface ApplierOptions {
  /** The field manager, and the value of the label by which the applier finds its objects. @default the client's name */
  manager?: string;
  /** Confines the applier to one namespace, which also goes on objects that name none. */
  namespace?: string;
  /** Where the ConfigMap `MANAGER-kinds` records each kind ever applied, so that pruning works after a restart. */
  inventoryNamespace: string;
  /** Kinds that are pruned even if that ConfigMap has been lost. */
  knownKinds?: readonly TypeMeta[];
  signal: AbortSignal;
}

/** All that is cached of an applied object. */
export interface Applied extends KubeObject {
  /** Both are undefined for a copy that someone made of an applied object. */
  set?: string;
  origin?: Origin;
  /** Whether it is deleted, and not just released, when it leaves its set. */
  isPrunable: boolean;
  hash?: string;
  /** The manager's `FieldSet` as JSON, which takes far less memory than the tree. */
  owned: string;
}

interface Tracked {
  kind: Kind;
  cache: Informer<KubeObject, Applied>;
}

/** A fleet's objects have few different sets of fields. */
const shared = memoized((fields: string) => fields);

/** The set in which an applier keeps a live object, if one does. */
export const appliedSetOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[SET_ANNOTATION];

export const inventoryName = (manager: string): string => `${manager}-kinds`;

/** The kinds that an inventory ConfigMap lists, and the known ones, as far as the cluster serves them. */
export async function kindsIn(
  client: KubeClient,
  inventory: ConfigMap | undefined,
  known: readonly TypeMeta[] = [],
): Promise<Kind[]> {
  const listed = Object.values(inventory?.data ?? {}).map((entry) => JSON.parse(entry) as TypeMeta);
  const types = new Map([...known, ...listed].map((type) => [groupKind(type), type]));
  const kinds = await Promise.all([...types.values()].map((type) => ignoreStatus([404], client.kindOf(type))));
  return kinds.filter((kind) => kind !== undefined);
}

/** The same for every version of a kind, as they show the same objects. */
const groupKind = ({ apiVersion, kind }: TypeMeta): string => [kind, ...apiVersion.split('/').slice(0, -1)].join('.');

/**
 * Keeps named sets of objects as declared. An object is written only if its declaration has changed or someone has
 * changed one of its fields. Both are read off the live object, so a restart writes nothing.
 *
 * An object that leaves its set is deleted only if the applier created it and its kind holds no data, or if it is
 * marked for pruning. Any other is released: it stays as it is, without the applier's label and annotations.
 */
export class Applier {
  private readonly manager: string;
  private readonly tracked = new Map<string, Tracked>();
  private readonly recorded = new Set<string>();
  private readonly driftListeners: ((set: string) => void)[] = [];
  private loaded = false;

  constructor(
    private readonly client: KubeClient,
    private readonly options: ApplierOptions,
  ) {
    this.manager = options.manager ?? client.name;
  }

  /** The listener is called when a member of a set is changed or removed, so that the set can be applied again. */
  onDrift(listener: (set: string) => void): void {
    this.driftListeners.push(listener);
  }

  /** Applies the objects in order, then deletes or releases the set's other members. One that fails does not hold up the rest. */
  async sync(set: string, objects: readonly Manifest[]): Promise<void> {
    const wanted = new Set<string>();
    const errors: unknown[] = [];
    for (const object of objects) {
      await this.apply(set, object).then(
        (applied) => wanted.add(`${groupKind(applied)}/${keyOf(applied.metadata)}`),
        (error: unknown) => errors.push(error),
      );
    }
    if (errors.length > 0) throw errors.length === 1 ? errors[0] : new AggregateError(errors);
    for (const member of await this.members(set)) {
      const isWanted = wanted.has(`${groupKind(member)}/${keyOf(member.metadata)}`);
      if (!isWanted && !member.metadata.deletionTimestamp) await this.remove(member);
    }
  }

  /** Adds one object to a set, or updates it, and deletes nothing. */
  async apply(set: string, object: Manifest): Promise<Applied> {
    const { kind, cache, desired, live, isCurrent } = await this.compare(set, object);
    await this.record(kind);
    if (live && isCurrent) return live;
    const origin = live?.origin ?? (await this.originOnFirstApply(kind, desired));
    const annotations = { ...desired.metadata.annotations, ...originAnnotation(origin, desired.metadata) };
    const stamped = { ...desired, metadata: { ...desired.metadata, annotations } };
    const written = await this.client.apply(stamped, { fieldManager: this.manager });
    log.info({ set, kind: object.kind, key: keyOf(desired.metadata) }, 'applied');
    cache.observe({ ...written, ...kind.type });
    return this.summarize(written);
  }

  /** Whether applying the object would write nothing. */
  async isCurrent(set: string, object: Manifest): Promise<boolean> {
    return (await this.compare(set, object)).isCurrent;
  }

  /** The live members of a set, with those that are still being deleted. */
  async members(set: string): Promise<Applied[]> {
    await this.loadInventory();
    const caches = [...this.tracked.values()].map(({ cache }) => cache);
    await Promise.all(caches.map((cache) => ignoreStatus([404], cache.synced())));
    return caches.flatMap((cache) => cache.indexed(set));
  }

  private async remove(member: Applied): Promise<void> {
    const { kind, cache } = this.track(await this.client.kindOf(member));
    if (member.isPrunable) await this.client.delete(kind, member.metadata);
    else {
      const annotations = { [SET_ANNOTATION]: null, [HASH_ANNOTATION]: null, [ORIGIN_ANNOTATION]: null };
      const patch = { metadata: { labels: { [MANAGED_BY_LABEL]: null }, annotations } };
      const released = await ignoreStatus([404], this.client.patch(kind, member.metadata, patch));
      if (released) cache.observe({ ...released, ...kind.type });
    }
    log.info(
      { set: member.set, kind: member.kind, key: keyOf(member.metadata) },
      member.isPrunable ? 'deleted' : 'released',
    );
  }

  /** The cache holds only labelled objects. One of ours whose label was removed still has its annotation. */
  private async originOnFirstApply(kind: Kind, { metadata }: KubeObject): Promise<Origin> {
    const existing = await this.client.get(kind, metadata);
    return existing ? (annotatedOrigin(existing) ?? 'Adopted') : 'Created';
  }

  private async compare(
    set: string,
    object: Manifest,
  ): Promise<Tracked & { desired: KubeObject; live?: Applied; isCurrent: boolean }> {
    await this.loadInventory();
    const { kind, cache } = this.track(await this.client.kindOf(object));
    await cache.synced();
    const { desired, hash } = this.stamp(set, object, kind);
    const live = cache.get(desired.metadata.name, desired.metadata.namespace);
    if (live?.origin === undefined || live.hash !== hash) return { kind, cache, desired, live, isCurrent: false };
    const owned = JSON.parse(live.owned) as FieldSet;
    const isAnnotated = owned['f:metadata']?.['f:annotations']?.[`f:${ORIGIN_ANNOTATION}`] !== undefined;
    return { kind, cache, desired, live, isCurrent: isAnnotated && ownsEveryField({ ...desired }, owned) };
  }

  private stamp(set: string, object: Manifest, kind: Kind): { desired: KubeObject; hash: string } {
    const { status, ...declared } = withEncodedData(object) as KubeObject & { status?: unknown };
    const namespace = kind.namespaced ? (object.metadata.namespace ?? this.options.namespace ?? 'default') : undefined;
    const hash = hashOf([set, declared]);
    const labels = { ...object.metadata.labels, [MANAGED_BY_LABEL]: this.manager };
    const annotations = { ...object.metadata.annotations, [SET_ANNOTATION]: set, [HASH_ANNOTATION]: hash };
    return { desired: { ...declared, metadata: { ...object.metadata, namespace, labels, annotations } }, hash };
  }

  private summarize(object: KubeObject): Applied {
    const { apiVersion, kind, metadata } = object;
    const origin = originOf(object, this.manager);
    const { name, namespace, uid, resourceVersion, deletionTimestamp, annotations, managedFields } = metadata;
    const ours = managedFields?.find(
      (entry) => entry.manager === this.manager && entry.operation === 'Apply' && !entry.subresource,
    );
    return {
      apiVersion,
      kind,
      metadata: { name, namespace, uid, resourceVersion, deletionTimestamp },
      set: origin && annotations?.[SET_ANNOTATION],
      origin,
      isPrunable: isMarkedForPruning(object) || (origin === 'Created' && !HOLDS_DATA.includes(groupKind(object))),
      hash: annotations?.[HASH_ANNOTATION],
      owned: shared(JSON.stringify(ours?.fieldsV1 ?? {})),
    };
  }

  private track(kind: Kind): Tracked {
    const known = this.tracked.get(groupKind(kind.type));
    if (known) return known;
    const { namespace, signal } = this.options;
    const cache = new Informer(this.client, kind, {
      namespace,
      signal,
      labelSelector: `${MANAGED_BY_LABEL}=${this.manager}`,
      metadataOnly: true,
      // It only notices drift, so a watch that hangs may take longer to be replaced.
      watchSeconds: 300,
      transform: (object) => this.summarize(object),
      index: ({ set }) => set,
    });
    cache.onChange((_object, { previous, current }) => {
      const drifted = previous?.owned !== current?.owned || previous?.hash !== current?.hash;
      if (previous?.set !== undefined && drifted) for (const listener of this.driftListeners) listener(previous.set);
    });
    this.tracked.set(groupKind(kind.type), { kind, cache });
    return { kind, cache };
  }

  private async loadInventory(): Promise<void> {
    if (this.loaded) return;
    const name = { name: inventoryName(this.manager), namespace: this.options.inventoryNamespace };
    for (const kind of await kindsIn(this.client, await this.client.get(ConfigMap, name), this.options.knownKinds)) {
      this.recorded.add(groupKind(kind.type));
      this.track(kind);
    }
    this.loaded = true;
  }

  // Each kind is its own field under its own manager, so concurrent additions cannot undo each other.
  private async record({ type }: Kind): Promise<void> {
    const entry = groupKind(type);
    if (this.recorded.has(entry)) return;
    const metadata = { name: inventoryName(this.manager), namespace: this.options.inventoryNamespace };
    const inventory = { ...ConfigMap.type, metadata, data: { [entry]: JSON.stringify(type) } };
    await this.client.apply(inventory, { fieldManager: entry });
    this.recorded.add(entry);
  }
}

// The server stores `stringData` as `data`, where no manager would be seen to own it.
function withEncodedData(object: Manifest): Manifest {
  const { stringData, ...secret } = object as Secret;
  if (object.kind !== 'Secret' || !stringData) return object;
  return { ...secret, data: { ...secret.data, ...encodeSecretData(stringData) } };
}
