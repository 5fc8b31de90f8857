import { BACKENDS, HTTPS_PORT } from '../../api/backends';
import type { Management, Pod } from '../model';
import { at, labelOf, list, type Resource, stringMap, text } from '../resources';
import type { Destination, Place, Walk } from '../walk';
import { passPolicies } from './network-policy';
import { hasLabels, labelsText } from './selectors';

export const backendNamed = (name: unknown): (typeof BACKENDS)['APIServer'] | undefined =>
  Object.values(BACKENDS).find(({ serviceName }) => serviceName === name);

export function tcpPorts({ value }: Resource): unknown[] {
  return list(value, 'spec.ports').filter((entry) => (text(entry, 'protocol') ?? 'TCP') === 'TCP');
}

export const destinationText = ({ service, cluster }: Destination): string => `${service} of ${cluster.name}`;

/** Delivers a connection to one port of a pod. `chooser` picked that pod and port. */
export function enterPod(management: Management, walk: Walk, pod: Pod, port: number, chooser: Place): void {
  const { wants } = walk.client;
  // A port that the pod declares but does not open is the fault of its configuration, which it reports itself.
  if (!pod.ports.has(port) && pod.listening()?.includes(port) === false) {
    if (!wants) passPolicies(management, walk, pod, port);
    walk.lose(chooser, `it leads to port ${port}, where pods ${labelsText(pod.labels)} are not known to listen`);
  }
  const found = pod.destinations?.get(port);
  if (wants && found && (found.cluster !== wants.cluster || found.service !== wants.service))
    walk.end('broken', chooser, `it leads to ${destinationText(found)}, not to ${destinationText(wants)}`);
  if (pod === walk.sender) walk.end('broken', chooser, 'it leads back to the proxy that the connection came from');
  walk.firstPodPort ??= port;
  passPolicies(management, walk, pod, port);
  pod.serve(walk, port);
}

/** Follows one of a Service's ports to its pods. */
export function enterServicePort(management: Management, walk: Walk, service: Resource, entry: unknown): void {
  const place = { stage: 'service', resource: service } as const;
  const selector = stringMap(service.value, 'spec.selector');
  if (Object.keys(selector).length === 0) walk.end('unclear', place, 'it has no selector, so its pods cannot be told');
  const pod = walk.fork(management.podsIn(service.namespace ?? '').filter(({ labels }) => hasLabels(labels, selector)));
  if (!pod) walk.lose(place, `its selector ${labelsText(selector)} matches no known pod`);
  const target = at(entry, 'targetPort') || at(entry, 'port');
  const port = typeof target === 'number' ? target : [...pod.ports].find(([, name]) => name === target)?.[0];
  if (!port) {
    const message = `its targetPort is ${String(target)}, and no port of that name is known in its pods: give a number`;
    walk.end(pod.resource ? 'broken' : 'unclear', place, message);
  }
  walk.pass({ ...place, detail: `port ${String(at(entry, 'port'))} to ${port}` });
  enterPod(management, walk, pod, port, place);
}

/** The Service that `caller` names. The one that departs from the operator's conventions is at fault. */
export function serviceNamed(
  { resources }: Management,
  walk: Walk,
  caller: Place,
  namespace: string | undefined,
  name: unknown,
): Resource {
  const service = resources.named('Service', namespace, name);
  const { wants } = walk.client;
  const wanted = wants && wants.service !== 'etcd' ? BACKENDS[wants.service] : undefined;
  const isWanted = wanted?.serviceName === name && wants?.cluster.controlPlaneNamespace === namespace;
  if (!service) {
    const message = `the Service ${namespace}/${String(name)} is not in the output`;
    walk.lose(isWanted ? { ...caller, stage: 'service' } : caller, message);
  }
  if (wants && backendNamed(name) && !isWanted)
    walk.end('broken', caller, `it leads to the ${labelOf(service)}, not to ${destinationText(wants)}`);
  return service;
}

/** Connects to a port of a Service, as `caller` asks. */
export function enterService(
  management: Management,
  walk: Walk,
  caller: Place,
  service: Resource,
  port: unknown,
): void {
  const entry = tcpPorts(service).find((each) => at(each, 'port') === port || at(each, 'name') === port);
  if (entry) return enterServicePort(management, walk, service, entry);
  const isUsual = port === (backendNamed(service.name)?.port ?? HTTPS_PORT);
  const place = isUsual ? ({ stage: 'service', resource: service } as const) : caller;
  walk.end('broken', place, `the ${labelOf(service)} has no TCP port ${String(port)}`);
}
