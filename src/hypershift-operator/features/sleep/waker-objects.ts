import { isIPv4 } from 'node:net';
import { BACKENDS } from '../../../../lib/api/backends';
import { GROUP, OPERATOR_NAMESPACES } from '../../../../lib/api/group';
import { PRIORITY_CLASSES } from '../../../../lib/api/priority-classes';
import { HEALTH_PORT, WAKER } from '../../../../lib/api/programs';
import { FROM_MONITORING } from '../../../../lib/constructs/network-policy';
import { restrictedPod, toEnv } from '../../../../lib/kubernetes/pods';
import { programContainer, runProgramProbes } from '../../../contracts/pods';
import { HELD_CLUSTER_KEY, HELD_CLUSTER_LABEL, type HeldCluster } from '../../../contracts/waker';
import { SERVICE_NAME_LABEL, SLICE_MANAGER_LABEL } from '../../../contracts/sleep';
import { ConfigMap, Deployment, EndpointSlice, NetworkPolicy, PodDisruptionBudget } from '../../../runtime';
import type { KubeObject, Manifest, PodSpec } from '../../../runtime';
import { HELD_SERVICES, type HeldService } from './held-services';

export const WAKER_NAMESPACE = OPERATOR_NAMESPACES.BuiltIn;
export const WAKER_LABELS = { app: WAKER };

/** The name of a cluster's ConfigMap and NetworkPolicy beside the waker. */
export const heldName = (controlPlaneNamespace: string): string => `${WAKER}-${controlPlaneNamespace}`;

export interface WakerPod extends KubeObject {
  /** Empty unless it is ready. */
  readonly addresses: readonly string[];
  readonly nodeName?: string;
}

/** The addresses in one EndpointSlice that Kubernetes keeps. */
export interface Slice extends KubeObject {
  readonly serviceName?: string;
  readonly ready: readonly string[];
  readonly starting: readonly string[];
  /** Shutting down, and still serving. */
  readonly stopping: readonly string[];
}

/** What the fleet shares. It exists only while some cluster may sleep. */
export function wakerWorkload(image: string, userId: number | undefined): Manifest[] {
  const metadata = { name: WAKER, namespace: WAKER_NAMESPACE, labels: WAKER_LABELS };
  const selector = { matchLabels: WAKER_LABELS };
  const container = {
    ...programContainer(image, WAKER),
    ...runProgramProbes,
    imagePullPolicy: 'IfNotPresent',
    env: toEnv({ POD_NAMESPACE: WAKER_NAMESPACE }),
    ports: [{ name: 'metrics', containerPort: HEALTH_PORT }],
  };
  const spread = { maxSkew: 1, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'ScheduleAnyway' };
  const pod: PodSpec = {
    serviceAccountName: WAKER,
    priorityClassName: PRIORITY_CLASSES.apiCritical.name,
    topologySpreadConstraints: [{ ...spread, labelSelector: selector }],
    containers: [container],
  };
  const template = { metadata: { labels: WAKER_LABELS }, spec: restrictedPod<PodSpec>(pod, {}, userId) };
  const ingress = [{ from: FROM_MONITORING.from, ports: [{ protocol: 'TCP', port: HEALTH_PORT }] }];
  return [
    // First, as it closes every port that a cluster's own policy does not open.
    { ...NetworkPolicy.type, metadata, spec: { podSelector: selector, policyTypes: ['Ingress'], ingress } },
    { ...Deployment.type, metadata, spec: { replicas: 2, revisionHistoryLimit: 2, selector, template } },
    {
      ...PodDisruptionBudget.type,
      metadata,
      spec: { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
    },
  ];
}

export function heldConfigMap(
  namespace: string,
  sleep: string | undefined,
  held: readonly HeldService[],
  slices: readonly Slice[],
): ConfigMap {
  const pods = HELD_SERVICES.filter((name) => held.some(({ service }) => service === name)).map((name) => {
    const own = slices.filter(({ serviceName }) => serviceName === BACKENDS[name].serviceName);
    const addresses = (...states: ('ready' | 'starting' | 'stopping')[]): string[] =>
      own.flatMap((slice) => states.flatMap((state) => slice[state])).sort();
    const ready = sleep ? addresses('ready', 'stopping') : addresses('ready');
    return [name, { ready, starting: addresses('starting'), port: BACKENDS[name].containerPort }];
  });
  const ports = held.map(({ service, serviceName, ...port }) => port);
  const cluster: HeldCluster = { sleep, ports, pods: Object.fromEntries(pods) };
  const metadata = {
    name: heldName(namespace),
    namespace: WAKER_NAMESPACE,
    labels: { [HELD_CLUSTER_LABEL]: namespace },
  };
  return { ...ConfigMap.type, metadata, data: { [HELD_CLUSTER_KEY]: JSON.stringify(cluster) } };
}

/** Adds the waker's pods to a Service, which itself stays as it was declared. */
export function slicesToWaker(
  namespace: string,
  { serviceName, port }: HeldService,
  wakers: readonly WakerPod[],
): EndpointSlice[] {
  return ['IPv4', 'IPv6'].flatMap((addressType) => {
    const endpoints = wakers.flatMap(({ addresses, nodeName }) =>
      addresses
        .filter((address) => isIPv4(address) === (addressType === 'IPv4'))
        .map((address) => ({ addresses: [address], nodeName, conditions: { ready: true, serving: true } })),
    );
    const labels = { [SERVICE_NAME_LABEL]: serviceName, [SLICE_MANAGER_LABEL]: GROUP };
    const metadata = { name: `${serviceName}-${WAKER}-${addressType.toLowerCase()}`, namespace, labels };
    const ports = [{ name: 'https', protocol: 'TCP', port }];
    return endpoints.length > 0 ? { ...EndpointSlice.type, metadata, addressType, endpoints, ports } : [];
  });
}
