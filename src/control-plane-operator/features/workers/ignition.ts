import { asGroup, clusterRoleBinding } from '../../../../lib/kubernetes/rbac';
import { IGNITION_AVAILABLE, NO_NODES } from '../../../contracts/control-plane';
import { IGNITION_PORT } from '../../../contracts/ignition-tokens';
import { condition, hostPort, unknownCondition, type Condition } from '../../../runtime';
import {
  type Component,
  type ControlPlane,
  type Feature,
  Mounts,
  programContainer,
  ROOT_CA,
  runProgramProbes,
  untilApiServes,
  Waiting,
} from '../../framework';
import { type MachineWatch, userDataOfMachines } from '../machines/cluster-api/watch';
import { servesNodes } from '../../core/on-demand';
import { nodeCluster } from './node-cluster';
import { BOOTSTRAP_GROUP } from './nodes/bootstrap-tokens';
import { runNodePools } from './nodes/pools';
import { IGNITION_SERVER, serverIdentity } from './nodes/server-access';

const CERTIFICATE = `${IGNITION_SERVER}-serving`;

const server: Component = {
  name: IGNITION_SERVER,
  enabled: servesNodes,
  dependsOn: [],
  firstStartWaitsFor: untilApiServes,
  objects: () => serverIdentity,
  pod({ image, namespace }) {
    const mounts = new Mounts();
    const env = [
      { name: 'POD_NAMESPACE', value: namespace },
      { name: 'TLS_CERT_FILE', value: mounts.secret(CERTIFICATE, 'tls.crt') },
      { name: 'TLS_KEY_FILE', value: mounts.secret(CERTIFICATE, 'tls.key') },
    ];
    const ports = [{ name: 'https', containerPort: IGNITION_PORT }];
    return {
      serviceAccountName: IGNITION_SERVER,
      containers: [
        {
          ...programContainer(image, IGNITION_SERVER),
          ...runProgramProbes,
          env,
          ports,
          volumeMounts: mounts.volumeMounts,
        },
      ],
      volumes: mounts.volumes,
    };
  },
};

function availability(cp: ControlPlane): Condition {
  if (!servesNodes(cp)) return unknownCondition(IGNITION_AVAILABLE, NO_NODES, 'It starts with the first NodePool.');
  const available = cp.components.get(IGNITION_SERVER)?.available ?? false;
  return condition(IGNITION_AVAILABLE, available, available ? undefined : 'WaitingForAvailable');
}

/** All that turns a machine into a node: the Ignition server, each pool's user data, and kubelets' certificates. */
export const ignition = (watch: MachineWatch): Feature => {
  let dueAt = Infinity;
  return {
    name: 'ignition',
    components: [server],

    certificates: (cp) => [
      {
        name: CERTIFICATE,
        signer: ROOT_CA,
        commonName: IGNITION_SERVER,
        usages: ['server'],
        hosts: cp.hostsOf('Ignition'),
      },
    ],

    apiServer: () => ({ flags: { 'enable-bootstrap-token-auth': true } }),

    // This lets a machine ask. The roles that would have the controller manager approve it unchecked are not bound.
    guestManifests: () => [
      clusterRoleBinding('node-pool-bootstrap', 'system:node-bootstrapper', asGroup(BOOTSTRAP_GROUP)),
    ],

    reconcile(cp) {
      // A sleeping cluster wakes for this.
      if (dueAt > Date.now()) cp.requeue(dueAt - Date.now());
      cp.setCondition(availability(cp));
      const { host, port } = cp.endpoint('Ignition', 'nodes');
      cp.status.ignitionEndpoint = port === 443 && !host.includes(':') ? host : hostPort(host, port);
    },

    startInGuest(context) {
      const requeue = runNodePools({
        ...context,
        onDue: (time) => (dueAt = time),
        userDataInUse: () => userDataOfMachines(watch, context),
        cluster() {
          const cp = context.current();
          try {
            return cp && nodeCluster(cp);
          } catch (error) {
            // What is awaited starts another pass when it comes.
            if (error instanceof Waiting) return undefined;
            throw error;
          }
        },
      });
      context.onPass(requeue);
    },
  };
};
