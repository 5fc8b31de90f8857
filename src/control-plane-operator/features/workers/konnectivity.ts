import { KONNECTIVITY_SIGNER as SIGNER } from '../../../contracts/control-plane';
import type { ServiceName } from '../../../../lib/api/services';
import { ConfigMap, type Container, hostPort, type DaemonSet, Secret } from '../../../runtime';
import { apiServerReplicas } from '../../core/api-server';
import { guestNetworks } from '../../core/networks';
import { type ControlPlane, type Feature, type Flags, Mounts, programContainer, toArgs } from '../../framework';
import { awaited } from '../awaited';
import { servesNodes } from '../../core/on-demand';
import { fromField, inSystem, onEveryNode, UNPRIVILEGED } from './guest/objects';
import { proxySecrets, proxyVariable } from './http-proxy';
import { AGENT, HOP, NodeSide, reportNodeSide } from './node-side';

/** Signs both ends of the tunnel, and nothing else. */
const SERVER = 'konnectivity-server';

const EGRESS_CONFIG = 'kube-apiserver-egress';
const SOCKET_MOUNT = { name: 'konnectivity-socket', mountPath: '/run/konnectivity' };
const SOCKET = `${SOCKET_MOUNT.mountPath}/socket`;
const AGENT_PORT = 8091;
const HEALTH_PORT = 2041;

/** On the host's network that takes a capability, which only root keeps. */
const MAY_BIND_LOW_PORTS: Container['securityContext'] = {
  ...UNPRIVILEGED,
  runAsNonRoot: false,
  runAsUser: 0,
  capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] },
};

const egressConfig: ConfigMap = {
  ...ConfigMap.type,
  metadata: { name: EGRESS_CONFIG },
  data: {
    'config.json': JSON.stringify({
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      // `cluster` is kubelets and Services. A webhook given by URL counts as `controlplane`: dialled directly, it would
      // let the guest's users send requests into the management network.
      egressSelections: ['cluster', 'controlplane'].map((name) => ({
        name,
        connection: { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: SOCKET } } },
      })),
    }),
  },
};

function program({ image }: ControlPlane, name: string, command: string, flags: Flags): Container {
  return { ...programContainer(image, 'konnectivity'), name, args: [command, ...toArgs(flags)] };
}

function tunnelServer(cp: ControlPlane, mounts: Mounts): Container {
  const server = program(cp, SERVER, 'server', {
    'uds-name': SOCKET,
    'agent-port': AGENT_PORT,
    'health-port': HEALTH_PORT,
    'cluster-ca-cert': mounts.secret(SERVER, 'ca.crt'),
    'cluster-cert': mounts.secret(SERVER, 'tls.crt'),
    'cluster-key': mounts.secret(SERVER, 'tls.key'),
    'api-server': '127.0.0.1:6443',
    // Agents look for this many servers, so they find each one that an autoscaler adds.
    'server-count': apiServerReplicas(cp).max,
  });
  return {
    ...server,
    ports: [{ name: 'konnectivity', containerPort: AGENT_PORT }],
    volumeMounts: [...mounts.volumeMounts, SOCKET_MOUNT],
    livenessProbe: {
      httpGet: { path: '/healthz', port: HEALTH_PORT },
      initialDelaySeconds: 60,
      periodSeconds: 30,
      timeoutSeconds: 10,
    },
  };
}

/** The tunnel through which the API server reaches into its guest, and the hop by which pods reach the API server. */
export const konnectivity = (): Feature => {
  let nodeSide: NodeSide | undefined;
  return {
    name: 'konnectivity',
    authorities: [{ name: SIGNER }],

    certificates: (cp) => [
      { name: SERVER, signer: SIGNER, commonName: SERVER, usages: ['server'], hosts: cp.hostsOf('Konnectivity') },
      { name: AGENT, signer: SIGNER, commonName: AGENT, usages: ['client'] },
    ],

    apiServer(cp) {
      const [own, apiServers] = [new Mounts(), new Mounts()];
      // With no server behind the socket, what the API server dials in the guest's name still goes nowhere else.
      const sidecars = servesNodes(cp) || cp.spec.auditWebhook?.name ? [tunnelServer(cp, own)] : [];
      return {
        flags: {
          'egress-selector-config-file': apiServers.configMap(EGRESS_CONFIG, 'config.json'),
          // Agents may not be able to resolve a node's name.
          'kubelet-preferred-address-types': 'InternalIP,ExternalIP,Hostname',
        },
        volumes: [...own.volumes, ...apiServers.volumes, { name: SOCKET_MOUNT.name, emptyDir: {} }],
        volumeMounts: [...apiServers.volumeMounts, SOCKET_MOUNT],
        sidecars,
        objects: [egressConfig],
      };
    },

    startInGuest: (context) => void (nodeSide = new NodeSide(context)),
    reconcile: (cp) => reportNodeSide(cp, nodeSide),
    hasRolledOutImage: () => nodeSide?.isRolledOut ?? false,

    async guestManifests(cp) {
      const data = awaited(`the Secret ${AGENT}`, cp.secrets.get(AGENT)?.data);
      const { host, port } = cp.endpoint('Konnectivity', 'nodes');
      const agent = onNodes(cp, { name: AGENT, command: 'agent', dials: 'Konnectivity' }, (credentials) => ({
        'proxy-server-host': host,
        'proxy-server-port': port,
        'agent-id': '$(NODE_NAME)',
        'agent-identifiers': 'host=$(NODE_ADDRESS)&default-route=true',
        ...credentials(),
      }));

      const { advertiseAddress, advertisePort } = guestNetworks(cp.spec);
      const entryPoint = cp.plan.services.APIServer?.dataPlane.entryPoint;
      const isRoutedByName = entryPoint !== undefined && cp.plan.entryPoints[entryPoint]?.proxy !== undefined;
      const dials = isRoutedByName ? 'Konnectivity' : 'APIServer';
      const target = cp.endpoint(dials, 'nodes');
      const hop = onNodes(
        { ...cp, image: (await nodeSide?.hopImage(cp)) ?? cp.image },
        { name: HOP, command: 'hop', dials },
        (credentials) => ({
          listen: hostPort(advertiseAddress, advertisePort),
          target: hostPort(target.host, target.port),
          ...(isRoutedByName && credentials()),
        }),
        advertisePort < 1024 ? MAY_BIND_LOW_PORTS : UNPRIVILEGED,
      );
      return [{ ...Secret.type, metadata: inSystem(AGENT), data }, ...proxySecrets(cp), overlapping(agent), hop];
    },
  };
};

/** The old pod stays until the new one runs, so an image that a node cannot pull costs nothing. */
const overlapping = ({ spec, ...daemonSet }: DaemonSet): DaemonSet => ({
  ...daemonSet,
  spec: spec && { ...spec, updateStrategy: { rollingUpdate: { maxSurge: '10%', maxUnavailable: 0 } } },
});

/** Both programs read their certificate again for each connection, so a renewal restarts neither. */
function onNodes(
  cp: ControlPlane,
  { name, command, dials }: { name: string; command: string; dials: ServiceName },
  flags: (credentials: () => Flags) => Flags,
  securityContext = UNPRIVILEGED,
): DaemonSet {
  const mounts = new Mounts();
  const credentials = (): Flags => ({
    'ca-cert': mounts.secret(AGENT, 'ca.crt'),
    'agent-cert': mounts.secret(AGENT, 'tls.crt'),
    'agent-key': mounts.secret(AGENT, 'tls.key'),
  });
  const container = program(cp, name, command, flags(credentials));
  return onEveryNode(name, {
    automountServiceAccountToken: false,
    securityContext: { fsGroup: UNPRIVILEGED?.runAsUser },
    containers: [
      {
        ...container,
        imagePullPolicy: 'IfNotPresent',
        env: [
          fromField('NODE_NAME', 'spec.nodeName'),
          fromField('NODE_ADDRESS', 'status.hostIP'),
          ...proxyVariable(cp, dials, 'TUNNEL_PROXY'),
        ],
        securityContext,
        volumeMounts: mounts.volumeMounts,
      },
    ],
    volumes: mounts.volumes,
  });
}
