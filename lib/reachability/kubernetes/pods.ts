import { BACKENDS } from '../../api/backends';
import type { Claim } from '../claims';
import type { SharedMaps } from '../haproxy/shared-maps';
import { haproxyBehaviour } from '../haproxy/workload';
import type { Management, Pod } from '../model';
import { at, groupBy, list, type Resource, stringMap, text } from '../resources';
import type { Destination, Walk } from '../walk';
import { labelsText } from './selectors';

/** It is never published, and stands here for all of a control plane's other pods. */
const ETCD = { service: 'etcd', containerPort: 2379, podLabels: { app: 'etcd' } } as const;

const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Pod'];

/** The pods that the operator will run for a cluster. */
export function operatorPods(cluster: Claim): Pod[] {
  const servers = [...cluster.services.map(({ service }) => ({ service, ...BACKENDS[service] })), ETCD];
  return [...groupBy(servers, ({ podLabels }) => [labelsText(podLabels)])].map(([labels, inPod]) => {
    const destinations = new Map<number, Destination>(
      inPod.map(({ containerPort, service }) => [containerPort, { cluster, service }]),
    );
    return {
      namespace: cluster.controlPlaneNamespace,
      labels: inPod[0]?.podLabels ?? {},
      ports: new Map([...destinations.keys()].map((port) => [port, undefined])),
      destinations,
      listening: () => [...destinations.keys()],
      serve(walk, port) {
        walk.pass({ stage: 'pod', hop: 'service', detail: `${labels}, port ${port}` });
        walk.arrival = destinations.get(port);
      },
    };
  });
}

const templateOf = ({ type, value }: Resource): unknown => (type === 'Pod' ? value : at(value, 'spec.template'));

export const containerPorts = (workload: Resource): unknown[] =>
  list(templateOf(workload), 'spec.containers').flatMap((container) => list(container, 'ports'));

/** Whether its pods can be reached at a node's address, past Services and network policies. */
export function isOnHost(workload: Resource): boolean {
  return (
    WORKLOAD_KINDS.includes(workload.type) &&
    (at(templateOf(workload), 'spec.hostNetwork') === true ||
      containerPorts(workload).some((port) => at(port, 'hostPort')))
  );
}

function workloadPod(management: Management, sharedMaps: SharedMaps, workload: Resource): Pod {
  const template = templateOf(workload);
  const place = { stage: 'pod', resource: workload } as const;
  const behaviour = haproxyBehaviour(management, sharedMaps, () => pod, workload, at(template, 'spec'));
  const pod: Pod = {
    namespace: workload.namespace ?? '',
    labels: stringMap(template, 'metadata.labels'),
    resource: workload,
    ports: new Map(containerPorts(workload).map((port) => [Number(at(port, 'containerPort')), text(port, 'name')])),
    listening: () => behaviour?.listening(),
    serve(walk: Walk, port) {
      if (walk.client.wants && at(workload.value, 'spec.replicas') === 0)
        walk.end('broken', place, 'it has no replicas');
      if (!behaviour)
        walk.end('unclear', place, 'it does not run HAProxy, so where it sends connections cannot be told');
      behaviour.serve(walk, port);
    },
  };
  return pod;
}

export function workloadPods(management: Management, sharedMaps: SharedMaps): Pod[] {
  const workloads = WORKLOAD_KINDS.flatMap((kind) => management.resources.all(kind));
  return workloads.map((workload) => workloadPod(management, sharedMaps, workload));
}
