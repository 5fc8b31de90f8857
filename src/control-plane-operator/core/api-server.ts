import { DEFAULT_NODE_PORT_RANGE, DEFAULT_ISSUER_URL } from '../../../lib/api/defaults';
import { PRIORITY_CLASSES } from '../../../lib/api/priority-classes';
import { componentImage } from '../../../lib/api/releases';
import { asUser, clusterRoleBinding } from '../../../lib/kubernetes/rbac';
import { verbatim } from '../../../lib/util/verbatim';
import { trustBundle } from '../../pki';
import { ConfigMap, hostPort, type PodSpec } from '../../runtime';
import {
  API_SERVER,
  Mounts,
  Waiting,
  livePods,
  probes,
  toArgs,
  type ApiServerAddition,
  type Component,
  type ControlPlane,
  type Feature,
  type Flags,
} from '../framework';
import { auditPolicy } from './audit-policy';
import { ETCD, ETCD_CLIENT_SERVICE, etcdMemberHost, etcdMembers, isLone } from './etcd';
import { namedCertificates, SERVED_COPIES } from './named-certificates';
import * as names from './names';
import { guestNetworks } from './networks';
import { mountTrustedKeys } from './signing-keys';

const PORT = 6443;
const CONFIG = 'kube-apiserver-config';
const CLIENT_CAS = 'kube-apiserver-client-cas';
const AGGREGATOR_USER = 'system:auth-proxy';
const KUBELET_USER = 'system:kube-apiserver';
const HIGHLY_AVAILABLE_REPLICAS = 3;

/** The range in which the number of API servers stays. */
export function apiServerReplicas({ highlyAvailable, spec }: ControlPlane): { min: number; max: number } {
  const min = highlyAvailable ? HIGHLY_AVAILABLE_REPLICAS : 1;
  return { min, max: spec.sizing?.apiServerAutoscaling?.maxReplicas ?? min };
}

const additions = (cp: ControlPlane): ApiServerAddition[] =>
  cp.features.flatMap((feature) => feature.apiServer?.(cp) ?? []);

function servingFlags(cp: ControlPlane, mounts: Mounts): Flags {
  const networks = guestNetworks(cp.spec);
  const { host, port } = cp.endpoint('APIServer', 'users');
  const named = namedCertificates(cp).map(({ secret, names: served }, index) => {
    const folder = mounts.secret(secret, undefined, `named-${index}`);
    return `${folder}/tls.crt,${folder}/tls.key:${served.join(',')}`;
  });
  return {
    'secure-port': PORT,
    'tls-cert-file': mounts.secret(names.API_SERVER_CERTIFICATE, 'tls.crt'),
    'tls-private-key-file': mounts.secret(names.API_SERVER_CERTIFICATE, 'tls.key'),
    'tls-sni-cert-key': named,
    'tls-min-version': 'VersionTLS12',
    'advertise-address': networks.advertiseAddress,
    'external-hostname': hostPort(host, port),
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': networks.services.join(','),
    'service-node-port-range': cp.spec.configuration?.network?.serviceNodePortRange ?? DEFAULT_NODE_PORT_RANGE,
    // Keeps serving while Services and load balancers take the pod out.
    'shutdown-delay-duration': '5s',
    'shutdown-send-retry-after': true,
    'shutdown-watch-termination-grace-period': '5s',
    profiling: false,
  };
}

function storageFlags(cp: ControlPlane, mounts: Mounts): Flags {
  // Given each member, the client fails over at once; through the Service it would wait for a probe.
  const hosts = isLone(cp) ? [ETCD_CLIENT_SERVICE] : etcdMembers(cp).map((member) => etcdMemberHost(cp, member));
  return {
    'etcd-servers': hosts.map((host) => `https://${host}:2379`).join(','),
    'etcd-cafile': mounts.secret('etcd-client', 'ca.crt'),
    'etcd-certfile': mounts.secret('etcd-client', 'tls.crt'),
    'etcd-keyfile': mounts.secret('etcd-client', 'tls.key'),
    'encryption-provider-config': mounts.secret(names.ENCRYPTION_KEYS, 'config.json'),
    // To the container's output, where the management cluster's log collector finds it.
    'audit-log-path': '-',
    'audit-policy-file': mounts.configMap(CONFIG, 'audit-policy.json'),
  };
}

/** The API server opens some 250 connections to etcd as it starts, and would ask DNS for each. */
function etcdAlias(cp: ControlPlane): PodSpec['hostAliases'] {
  if (!isLone(cp)) return undefined;
  const ip = cp.services.get(ETCD_CLIENT_SERVICE)?.spec?.clusterIP;
  if (!ip) throw new Waiting(`waiting for the Service ${ETCD_CLIENT_SERVICE}`);
  return [{ ip, hostnames: [ETCD_CLIENT_SERVICE] }];
}

function accessFlags(cp: ControlPlane, mounts: Mounts): Flags {
  const plugins = additions(cp).flatMap(({ admissionPlugins = [] }) => admissionPlugins);
  return {
    'client-ca-file': mounts.configMap(CLIENT_CAS, 'ca.crt'),
    'authorization-mode': 'Node,RBAC',
    'enable-admission-plugins': [...new Set(['NodeRestriction', ...plugins])].join(','),
    'allow-privileged': true,
    'service-account-issuer': cp.spec.issuerURL ?? DEFAULT_ISSUER_URL,
    'service-account-signing-key-file': mounts.secret(names.SERVICE_ACCOUNT_KEY, 'key'),
    // Otherwise a pod's token stays valid for a year, whatever lifetime it asked for.
    'service-account-extend-token-expiration': false,
    'service-account-key-file': mountTrustedKeys(cp, mounts, names.SERVICE_ACCOUNT_KEY),
    'kubelet-certificate-authority': mounts.configMap(names.CLUSTER_SIGNER, 'ca.crt'),
    'kubelet-client-certificate': mounts.secret('kubelet-client', 'tls.crt'),
    'kubelet-client-key': mounts.secret('kubelet-client', 'tls.key'),
    'proxy-client-cert-file': mounts.secret('aggregator-client', 'tls.crt'),
    'proxy-client-key-file': mounts.secret('aggregator-client', 'tls.key'),
    'requestheader-client-ca-file': mounts.secret('aggregator-client', 'ca.crt'),
    'requestheader-allowed-names': AGGREGATOR_USER,
    'requestheader-username-headers': 'X-Remote-User',
    'requestheader-group-headers': 'X-Remote-Group',
    'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
  };
}

const component: Component = {
  name: API_SERVER,
  dependsOn: [ETCD],
  highlyAvailableReplicas: HIGHLY_AVAILABLE_REPLICAS,
  reloads: [names.KMS_TOKEN, SERVED_COPIES],

  // A lone member is serving by the time that this pod runs. Three must find each other first.
  firstStartWaitsFor(cp) {
    const isStarting = !cp.highlyAvailable && livePods(cp, ETCD).some(({ addresses }) => addresses.length > 0);
    return isStarting || cp.components.get(ETCD)?.available ? undefined : ETCD;
  },

  pod(cp) {
    const mounts = new Mounts();
    const added = additions(cp);
    const own = [servingFlags(cp, mounts), storageFlags(cp, mounts), accessFlags(cp, mounts)];
    const flags = [...own, ...added.map((addition) => addition.flags)].reduce<Flags>(
      (all, more) => ({ ...all, ...more }),
      {},
    );
    const check = (path: string): { httpGet: { path: string; port: number; scheme: string } } => ({
      httpGet: { path, port: PORT, scheme: 'HTTPS' },
    });
    const excluded = added
      .flatMap(({ startupChecks = [] }) => startupChecks.map((name) => `exclude=${name}`))
      .join('&');
    const early = added.flatMap(({ nativeSidecars = [] }) => nativeSidecars);
    return {
      initContainers: early.length > 0 ? early.map((sidecar) => ({ ...sidecar, restartPolicy: 'Always' })) : undefined,
      priorityClassName: PRIORITY_CLASSES.apiCritical.name,
      hostAliases: etcdAlias(cp),
      volumes: [...mounts.volumes, ...added.flatMap(({ volumes = [] }) => volumes)],
      containers: [
        {
          name: API_SERVER,
          image: componentImage(cp.spec, 'kube-apiserver'),
          command: ['kube-apiserver'],
          args: toArgs(flags).map(verbatim),
          ports: [{ name: 'client', containerPort: PORT }],
          volumeMounts: [...mounts.volumeMounts, ...added.flatMap(({ volumeMounts = [] }) => volumeMounts)],
          resources: { requests: { cpu: '150m', memory: '512Mi' } },
          // The released binary carries this as a file capability, and cannot be run where it is dropped.
          securityContext: { capabilities: { add: ['NET_BIND_SERVICE'] } },
          ...probes(
            check(excluded ? `/readyz?${excluded}` : '/readyz'),
            check('/livez?exclude=etcd'),
            check('/readyz'),
          ),
        },
        ...added.flatMap(({ sidecars = [] }) => sidecars),
      ],
    };
  },

  objects(cp) {
    const signers = cp.features.flatMap(({ authorities = [] }) => authorities).filter(({ signsUsers }) => signsUsers);
    const bundle = signers.map(({ name }) => trustBundle(cp.authority(name))).join('');
    return [
      {
        ...ConfigMap.type,
        metadata: { name: CONFIG },
        data: { 'audit-policy.json': JSON.stringify(auditPolicy(cp.spec)) },
      },
      { ...ConfigMap.type, metadata: { name: CLIENT_CAS }, data: { 'ca.crt': bundle } },
      ...additions(cp).flatMap(({ objects = [] }) => objects),
    ];
  },
};

export const apiServer = (): Feature => ({
  name: API_SERVER,
  certificates: () => [
    { name: 'aggregator-client', signer: names.AGGREGATOR_SIGNER, commonName: AGGREGATOR_USER, usages: ['client'] },
    { name: 'kubelet-client', signer: names.KUBELET_CLIENT_SIGNER, commonName: KUBELET_USER, usages: ['client'] },
  ],
  components: [component],
  guestManifests: () => [
    clusterRoleBinding('system:kube-apiserver-to-kubelet', 'system:kubelet-api-admin', asUser(KUBELET_USER)),
  ],
});
