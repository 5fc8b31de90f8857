import { poolOf } from '../../contracts/node-pools';
import type { ControlPlane, Feature, Flags } from '../framework';

const isSmall = ({ highlyAvailable, spec }: ControlPlane): boolean =>
  !highlyAvailable && (spec.sizing?.class ?? 'Small') === 'Small';

/** Whether what only nodes need is running. A small cluster starts it for its first pool, or a node that has none. */
export const servesNodes = (cp: ControlPlane): boolean =>
  !isSmall(cp) || cp.hcp.status?.nodeEndpoints !== undefined || cp.secrets.list().some(poolOf);

/** Kinds of which a cluster has few, and that nodes do not watch. Each cache would wake once a second. */
const UNCACHED = {
  '': 'podtemplates replicationcontrollers',
  'admissionregistration.k8s.io':
    'mutatingwebhookconfigurations validatingwebhookconfigurations validatingadmissionpolicies validatingadmissionpolicybindings',
  'flowcontrol.apiserver.k8s.io': 'flowschemas prioritylevelconfigurations',
  'networking.k8s.io': 'ingressclasses',
  'resource.k8s.io': 'deviceclasses resourceclaimtemplates',
  'scheduling.k8s.io': 'priorityclasses',
  'storage.k8s.io': 'storageclasses csistoragecapacities volumeattributesclasses',
  'certificates.k8s.io': 'certificatesigningrequests',
};

const FLAGS: Readonly<Record<string, Flags>> = {
  // A lone member has nobody to send heartbeats to. A write is durable once it is in the log, however late the batch.
  etcd: { 'heartbeat-interval': 200, 'election-timeout': 1000, 'backend-batch-interval': '1s' },
  // Each controller gets an account and a token as it starts, which the default of 20 spreads over seconds.
  'kube-controller-manager': { 'kube-api-qps': 100, 'kube-api-burst': 200 },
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
  flags: (component) => FLAGS[component] ?? {},

  adjust({ metadata, spec }) {
    const [container] = spec.template.spec.containers;
    if (container && ON_ONE_CORE.includes(metadata.name))
      container.env = [...(container.env ?? []), { name: 'GOMAXPROCS', value: '1' }];
  },
});
