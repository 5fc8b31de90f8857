import { WAKER } from '../../../../lib/api/programs';
import { SERVICE_NAME_LABEL, SLICE_MANAGER_LABEL } from '../../../contracts/sleep';
import { WAKE_REASON } from '../../../contracts/waker';
import { EndpointSlice, Event, Informer, isTrue, keyOf, NodePool, Pod } from '../../../runtime';
import type { Cache, KubeObject } from '../../../runtime';
import type { Management } from '../../feature';
import { SERVICE_OBJECT_NAMES } from './held-services';
import { WAKER_NAMESPACE, type Slice, type WakerPod } from './waker-objects';

export interface PoolSummary extends KubeObject {
  readonly cluster: string;
  /** It has nodes or machines, or is to get some. */
  readonly isInUse: boolean;
}

export interface SleepCaches {
  readonly wakers: Cache<WakerPod>;
  /** The waker's Events. */
  readonly requests: Cache<KubeObject>;
  /** By namespace. */
  readonly slices: Cache<Slice>;
  /** By the key of their cluster. */
  readonly pools: Cache<PoolSummary>;
}

function identity({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, namespace, resourceVersion, uid, generation } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, resourceVersion, uid, generation } };
}

function summarizeWaker(pod: Pod): WakerPod {
  const serves = isTrue(pod, 'Ready') && !pod.metadata.deletionTimestamp;
  const addresses = serves ? (pod.status?.podIPs?.map(({ ip }) => ip) ?? []) : [];
  return { ...identity(pod), addresses, nodeName: pod.spec?.nodeName };
}

function summarizeSlice(slice: EndpointSlice): Slice {
  const addresses = (isServing: boolean, isTerminating: boolean): string[] =>
    (slice.endpoints ?? []).flatMap(({ conditions: { serving = true, terminating = false } = {}, addresses: all }) =>
      serving === isServing && terminating === isTerminating ? all : [],
    );
  return {
    ...identity(slice),
    serviceName: slice.metadata.labels?.[SERVICE_NAME_LABEL],
    ready: addresses(true, false),
    starting: addresses(false, false),
    stopping: addresses(true, true),
  };
}

function summarizePool(pool: NodePool): PoolSummary {
  const { metadata, spec, status } = pool;
  const cluster = keyOf({ namespace: metadata.namespace, name: spec.clusterName });
  const hasMachines = status?.conditions?.some((each) => each.type === 'AllMachinesReady' && each.status === 'False');
  const signs = [spec.replicas, spec.autoScaling?.min, status?.replicas, hasMachines, metadata.deletionTimestamp];
  return { ...identity(pool), cluster, isInUse: signs.some(Boolean) };
}

export function sleepCaches({ client, signal }: Management): SleepCaches {
  const own = { signal, namespace: WAKER_NAMESPACE };
  return {
    wakers: new Informer(client, Pod, { ...own, labelSelector: `app=${WAKER}`, transform: summarizeWaker }),
    requests: new Informer(client, Event, { ...own, fieldSelector: `reason=${WAKE_REASON}`, transform: identity }),
    slices: new Informer(client, EndpointSlice, {
      signal,
      labelSelector: `${SERVICE_NAME_LABEL} in (${SERVICE_OBJECT_NAMES.join()}),${SLICE_MANAGER_LABEL}=endpointslice-controller.k8s.io`,
      transform: summarizeSlice,
      index: ({ metadata }) => metadata.namespace,
    }),
    pools: new Informer(client, NodePool, { signal, transform: summarizePool, index: ({ cluster }) => cluster }),
  };
}
