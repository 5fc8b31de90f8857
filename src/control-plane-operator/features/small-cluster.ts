import { isSmall, servesNodes } from '../core/on-demand';
import type { Feature, Flags } from '../framework';

const FLAGS: Readonly<Record<string, Flags>> = {
  // A lone member has nobody to send heartbeats to. A write is durable once it is in the log, however late the batch.
  etcd: { 'heartbeat-interval': 200, 'election-timeout': 1000, 'backend-batch-interval': '1s' },
  // Each controller gets an account and a token as it starts, which the default of 20 spreads over seconds.
  'kube-controller-manager': { 'kube-api-qps': 100, 'kube-api-burst': 200 },
};

/** Kinds of which a cluster without nodes has few. Each cache would wake once a second. */
const UNCACHED = {
  '': 'nodes persistentvolumeclaims persistentvolumes podtemplates replicationcontrollers',
  'admissionregistration.k8s.io':
    'mutatingwebhookconfigurations validatingwebhookconfigurations validatingadmissionpolicies validatingadmissionpolicybindings',
  apps: 'daemonsets',
  autoscaling: 'horizontalpodautoscalers',
  'certificates.k8s.io': 'certificatesigningrequests',
  'flowcontrol.apiserver.k8s.io': 'flowschemas prioritylevelconfigurations',
  'networking.k8s.io': 'ingressclasses ingresses networkpolicies servicecidrs',
  'node.k8s.io': 'runtimeclasses',
  policy: 'poddisruptionbudgets',
  'resource.k8s.io': 'deviceclasses resourceclaims resourceclaimtemplates resourceslices',
  'scheduling.k8s.io': 'priorityclasses',
  'storage.k8s.io': 'csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses',
};

/** Their loops run up to ten times a second, and act on nodes alone. */
const NODE_CONTROLLERS = ['node-ipam', 'node-lifecycle', 'persistentvolume-attach-detach', 'taint-eviction', 'ttl'];

const FLAGS_WITHOUT_NODES: Readonly<Record<string, Flags>> = {
  'kube-controller-manager': { controllers: NODE_CONTROLLERS.map((name) => `-${name}-controller`).join() },
  'kube-apiserver': {
    'watch-cache-sizes': Object.entries(UNCACHED)
      .flatMap(([group, kinds]) => kinds.split(' ').map((kind) => `${group ? `${kind}.${group}` : kind}#0`))
      .join(),
  },
};

/** With more, each of their timers has a second thread look for work. The API server keeps every core. */
const ON_ONE_CORE = ['etcd', 'kube-controller-manager', 'kube-scheduler'];

/** Has a small cluster with a single replica start sooner, and idle on less. Extra arguments override its flags. */
export const smallCluster = (): Feature => ({
  name: 'small-cluster',
  enabled: isSmall,
  flags: (component, cp) => ({ ...FLAGS[component], ...(!servesNodes(cp) && FLAGS_WITHOUT_NODES[component]) }),

  adjust({ metadata, spec }) {
    const [container] = spec.template.spec.containers;
    if (container && ON_ONE_CORE.includes(metadata.name))
      container.env = [...(container.env ?? []), { name: 'GOMAXPROCS', value: '1' }];
  },
});
