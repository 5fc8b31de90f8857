import { DEFAULT_COREDNS_REPLICAS } from '../../../../../lib/api/defaults';
import { componentImage } from '../../../../../lib/api/releases';
import { allow } from '../../../../../lib/kubernetes/rbac';
import { definitionsIn } from '../../../../contracts/node-pools';
import { ConfigMap, Deployment, type Manifest, PodDisruptionBudget, type PodSpec, Service } from '../../../../runtime';
import { type ControlPlane } from '../../../framework';
import { lastReport } from '../../machines/cluster-api/definitions';
import { dnsAddress } from '../node-cluster';
import { inSystem, LINUX, systemAccount, UNPRIVILEGED } from './objects';

const NAME = 'coredns';
/** Network policies and tools know the cluster's DNS by this label and Service name. */
const labels = { 'k8s-app': 'kube-dns' };

const COREFILE = `.:53 {
  errors
  health {
    lameduck 5s
  }
  ready
  kubernetes cluster.local in-addr.arpa ip6.arpa {
    pods insecure
    fallthrough in-addr.arpa ip6.arpa
  }
  prometheus :9153
  forward . /etc/resolv.conf
  cache 30
  loop
  reload
  loadbalance
}
`;

const PORTS = [
  { name: 'dns', port: 53, protocol: 'UDP' },
  { name: 'dns-tcp', port: 53, protocol: 'TCP' },
  { name: 'metrics', port: 9153, protocol: 'TCP' },
];

/** With fewer than two nodes to run on, a disruption budget could only block the last drain for ever. */
function hasSpareNode(cp: ControlPlane): boolean {
  const sizes = definitionsIn(cp.secrets.list()).map(({ name, machines }) =>
    machines ? (machines.autoScaling?.max ?? machines.replicas ?? 0) : (lastReport(cp, name)?.nodes ?? 0),
  );
  return cp.spec.autoNode !== undefined || sizes.reduce((sum, size) => sum + size, 0) > 1;
}

export function coreDns(cp: ControlPlane): Manifest[] {
  const [metadata, selector] = [{ ...inSystem(NAME), labels }, { matchLabels: labels }];
  const config: ConfigMap = { ...ConfigMap.type, metadata: inSystem(NAME), data: { Corefile: COREFILE } };
  const service: Service = {
    ...Service.type,
    metadata: { ...metadata, name: 'kube-dns' },
    spec: { clusterIP: dnsAddress(cp), selector: labels, ports: PORTS },
  };
  const replicas = cp.spec.addOns?.coreDNSReplicas ?? DEFAULT_COREDNS_REPLICAS;
  const template = { metadata: { labels }, spec: pod(componentImage(cp.spec, NAME)) };
  const deployment: Deployment = { ...Deployment.type, metadata, spec: { replicas, selector, template } };
  const budget: PodDisruptionBudget = {
    ...PodDisruptionBudget.type,
    metadata,
    spec: { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
  const rules = [
    allow('', 'services endpoints pods namespaces', 'list watch'),
    allow('discovery.k8s.io', 'endpointslices', 'list watch'),
  ];
  return [...systemAccount(NAME, rules), config, service, deployment, ...(hasSpareNode(cp) ? [budget] : [])];
}

function pod(image: string): PodSpec {
  return {
    serviceAccountName: NAME,
    priorityClassName: 'system-cluster-critical',
    dnsPolicy: 'Default',
    nodeSelector: LINUX,
    tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }],
    topologySpreadConstraints: [
      {
        topologyKey: 'kubernetes.io/hostname',
        maxSkew: 1,
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: labels },
      },
    ],
    securityContext: { sysctls: [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '53' }] },
    containers: [
      {
        name: NAME,
        image,
        args: ['-conf', '/etc/coredns/Corefile'],
        ports: PORTS.map(({ port, ...rest }) => ({ ...rest, containerPort: port })),
        resources: { requests: { cpu: '50m', memory: '70Mi' } },
        // The image's binary carries this capability, and cannot be started without it.
        securityContext: { ...UNPRIVILEGED, capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] } },
        readinessProbe: {
          httpGet: { path: '/ready', port: 8181 },
          periodSeconds: 2,
          timeoutSeconds: 5,
          failureThreshold: 5,
        },
        livenessProbe: { httpGet: { path: '/health', port: 8080 }, initialDelaySeconds: 60, timeoutSeconds: 5 },
        volumeMounts: [{ name: 'config', mountPath: '/etc/coredns', readOnly: true }],
      },
    ],
    volumes: [{ name: 'config', configMap: { name: NAME } }],
  };
}
