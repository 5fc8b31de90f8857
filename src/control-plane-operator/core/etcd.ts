import { PRIORITY_CLASSES } from '../../../lib/api/priority-classes';
import { componentImage } from '../../../lib/api/releases';
import { EtcdMember } from '../../etcd/member';
import { ConfigMap, MANAGED_BY_LABEL, Service, secretValue } from '../../runtime';
import { CONTROL_PLANE_OPERATOR } from '../../contracts/control-plane';
import { Mounts, probes, toArgs, type Component, type ControlPlane, type Feature, type Flags } from '../framework';
import { ETCD } from '../framework/components';
import { declaredSize, snapshotCount, templateSize, wantedQuota } from './etcd-quota';
import { ETCD_SIGNER } from './names';

export { ETCD };
export const ETCD_PEER_SERVICE = 'etcd-discovery';
export const ETCD_CLIENT_SERVICE = 'etcd-client';
export const ETCD_VOLUME = { name: 'data', mountPath: '/var/lib/etcd' };
export const ETCD_DATA_DIR = `${ETCD_VOLUME.mountPath}/data`;
export const POD_NAME = { name: 'POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } };
/** Says what a member with an empty volume does. */
const BOOTSTRAP = 'etcd-bootstrap';
const HEALTH_PORT = 2381;
/**
 * A cluster grows by two learners. The limit must outlast that: a member that restarts checks the additions in its log
 * again, and panics if it refuses one. It is a variable because etcd before 3.6 would refuse the flag.
 */
const MAX_LEARNERS = { name: 'ETCD_MAX_LEARNERS', value: '2' };

/** Those that the spec asks for. */
export function wantedMembers({ highlyAvailable }: ControlPlane): string[] {
  return highlyAvailable ? ['etcd-0', 'etcd-1', 'etcd-2'] : ['etcd-0'];
}

/** Whether one member holds the data: in a single-replica cluster, and until such a cluster has grown. */
export const isLone = (cp: ControlPlane): boolean => !cp.highlyAvailable || cp.record().growth !== undefined;

/** Those that vote. */
export const etcdMembers = (cp: ControlPlane): string[] => (isLone(cp) ? ['etcd-0'] : wantedMembers(cp));

export function etcdMemberHost({ namespace }: ControlPlane, member: string): string {
  return `${member}.${ETCD_PEER_SERVICE}.${namespace}.svc`;
}

/** A lone member has no peers, and need not wait for its own DNS record before it starts. */
export function etcdPeerUrl(cp: ControlPlane, member: string): string {
  return `https://${cp.highlyAvailable ? etcdMemberHost(cp, member) : '127.0.0.1'}:2380`;
}

/** For a container that has the variable `POD_NAME`. */
export function etcdIdentityFlags(cp: ControlPlane): Flags {
  return {
    name: '$(POD_NAME)',
    'initial-advertise-peer-urls': etcdPeerUrl(cp, '$(POD_NAME)'),
    'initial-cluster': wantedMembers(cp)
      .map((member) => `${member}=${etcdPeerUrl(cp, member)}`)
      .join(','),
  };
}

export type ConnectToMember = (cp: ControlPlane, member: string) => EtcdMember;

export const connectToMember: ConnectToMember = (cp, member) => {
  const [ca, cert, key] = ['ca.crt', 'tls.crt', 'tls.key'].map((entry) =>
    secretValue(cp.secrets.get('etcd-client'), entry),
  );
  return new EtcdMember(etcdMemberHost(cp, member), { ca, cert, key });
};

const component: Component = {
  name: ETCD,
  dependsOn: [],
  highlyAvailableReplicas: 3,
  needsQuorum: true,
  reloads: [BOOTSTRAP],

  pod(cp) {
    const mounts = new Mounts();
    const tls = (file: string): string => mounts.secret('etcd-member', file);
    const args = toArgs({
      ...etcdIdentityFlags(cp),
      'data-dir': ETCD_DATA_DIR,
      'listen-client-urls': 'https://0.0.0.0:2379',
      'advertise-client-urls': `https://${etcdMemberHost(cp, '$(POD_NAME)')}:2379`,
      'listen-peer-urls': `https://${cp.highlyAvailable ? '0.0.0.0' : '127.0.0.1'}:2380`,
      'listen-metrics-urls': `http://0.0.0.0:${HEALTH_PORT}`,
      'cert-file': tls('tls.crt'),
      'key-file': tls('tls.key'),
      'trusted-ca-file': tls('ca.crt'),
      'client-cert-auth': true,
      'peer-cert-file': tls('tls.crt'),
      'peer-key-file': tls('tls.key'),
      'peer-trusted-ca-file': tls('ca.crt'),
      'peer-client-cert-auth': true,
      'peer-cert-allowed-cn': 'etcd-member',
      'quota-backend-bytes': wantedQuota(cp),
      'snapshot-count': snapshotCount(cp),
      'pre-vote': true,
      logger: 'zap',
    });
    const listening = { tcpSocket: { port: HEALTH_PORT } };
    return {
      priorityClassName: PRIORITY_CLASSES.etcd.name,
      volumes: mounts.volumes,
      containers: [
        {
          name: ETCD,
          image: componentImage(cp.spec, 'etcd'),
          command: ['etcd'],
          args,
          env: cp.highlyAvailable ? [POD_NAME, MAX_LEARNERS] : [POD_NAME],
          envFrom: [{ configMapRef: { name: BOOTSTRAP } }],
          ports: [
            { name: 'client', containerPort: 2379 },
            { name: 'peer', containerPort: 2380 },
            { name: 'metrics', containerPort: HEALTH_PORT },
          ],
          volumeMounts: [...mounts.volumeMounts, ETCD_VOLUME],
          resources: { requests: { cpu: '100m', memory: '256Mi' } },
          // /health needs a quorum, and restarting the members that remain would not bring one back.
          // A full member still serves reads and deletions, which are the way out.
          ...probes({ httpGet: { path: '/health?exclude=NOSPACE', port: HEALTH_PORT } }, listening),
        },
      ],
    };
  },

  statefulSet(cp) {
    const { spec, highlyAvailable } = cp;
    const { storageClassName } = spec.etcd?.managed?.storage?.persistentVolume ?? {};
    // A claim template cannot change: etcd-volumes.ts expands the claims themselves.
    const size = templateSize(cp) ?? declaredSize(cp);
    const claim = {
      metadata: { name: 'data', labels: { [MANAGED_BY_LABEL]: CONTROL_PLANE_OPERATOR } },
      spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage: `${size}` } } },
    };
    // The StatefulSet controller would restart a healthy member while another is down: see etcd-rollout.ts.
    const updateStrategy = highlyAvailable ? { type: 'OnDelete' } : undefined;
    return { serviceName: ETCD_PEER_SERVICE, volumeClaimTemplates: [claim], updateStrategy };
  },

  objects(cp) {
    // Once there is data, an empty member may only join the others: a lost volume never passes for a new cluster.
    const data = { ETCD_INITIAL_CLUSTER_STATE: cp.record().hasData ? 'existing' : 'new' };
    const [selector, client] = [{ app: ETCD }, { name: 'client', port: 2379 }];
    const headless = { clusterIP: 'None', publishNotReadyAddresses: true };
    // Clients of a lone member have nowhere else to go, and gain nothing by waiting for its probe.
    const lone = {
      publishNotReadyAddresses: true,
      // Members that are still joining refuse clients.
      ...(cp.highlyAvailable && { selector: { ...selector, 'statefulset.kubernetes.io/pod-name': 'etcd-0' } }),
    };
    const balanced = { selector, ports: [client], ...(isLone(cp) && lone) };
    return [
      { ...ConfigMap.type, metadata: { name: BOOTSTRAP }, data },
      { ...Service.type, metadata: { name: ETCD_CLIENT_SERVICE }, spec: balanced },
      {
        ...Service.type,
        metadata: { name: ETCD_PEER_SERVICE },
        spec: { ...headless, selector, ports: [client, { name: 'peer', port: 2380 }] },
      },
    ];
  },
};

export const etcd = (): Feature => ({
  name: ETCD,
  certificates: (cp) => [
    {
      name: 'etcd-member',
      signer: ETCD_SIGNER,
      commonName: 'etcd-member',
      usages: ['server', 'client'],
      hosts: [
        ETCD_CLIENT_SERVICE,
        'localhost',
        '127.0.0.1',
        ...wantedMembers(cp).map((name) => etcdMemberHost(cp, name)),
      ],
    },
    { name: 'etcd-client', signer: ETCD_SIGNER, commonName: 'etcd-client', usages: ['client'] },
  ],
  components: [component],
});
