import { parseCidr } from '../../../lib/util/addresses';
import { componentImage } from '../../../lib/api/releases';
import {
  Mounts,
  ROOT_CA,
  probes,
  toArgs,
  type CertificateSpec,
  type Component,
  type ControlPlane,
  type Feature,
  type Flags,
} from '../framework';
import { releaseLeaseOnExit } from './controller-lease';
import { guestKubeconfig } from './credentials';
import { CLUSTER_SIGNER, SERVICE_ACCOUNT_KEY } from './names';
import { guestNetworks } from './networks';
import { onFirstPod, servesNodes } from './on-demand';

const SCHEDULER = 'kube-scheduler';

type Name = 'kube-controller-manager' | typeof SCHEDULER;

/** A Kubernetes program that is a client of the API server. */
function controller(
  name: Name,
  port: number,
  memory: string,
  flags: (cp: ControlPlane, mounts: Mounts) => Flags,
): Component {
  return {
    name,
    pod(cp) {
      const mounts = new Mounts();
      const kubeconfig = mounts.secret(`${name}-client`, 'kubeconfig');
      const args = toArgs({
        kubeconfig,
        'authentication-kubeconfig': kubeconfig,
        'authorization-kubeconfig': kubeconfig,
        'secure-port': port,
        // Left alone, it would first make an RSA key, for a certificate that nobody can verify.
        'tls-cert-file': mounts.secret(`${name}-serving`, 'tls.crt'),
        'tls-private-key-file': mounts.secret(`${name}-serving`, 'tls.key'),
        profiling: false,
        ...flags(cp, mounts),
      });
      const health = { httpGet: { path: '/healthz', port, scheme: 'HTTPS' } };
      const container = {
        name,
        image: componentImage(cp.spec, name),
        command: [name],
        args,
        ports: [{ name: 'metrics', containerPort: port }],
        volumeMounts: mounts.volumeMounts,
        resources: { requests: { cpu: '25m', memory } },
        ...probes(health, health),
      };
      return { volumes: mounts.volumes, containers: [container] };
    },
  };
}

/** A quarter of the default's writes. A successor need not wait for it to expire: see controller-lease.ts. */
const SLOW_LEASE = {
  'leader-elect-lease-duration': '40s',
  'leader-elect-renew-deadline': '30s',
  'leader-elect-retry-period': '8s',
};

function controllerManagerFlags(cp: ControlPlane, mounts: Mounts): Flags {
  const { pods, services } = guestNetworks(cp.spec);
  const nodeRanges = pods.map(
    ({ cidr, hostPrefix }) => [`node-cidr-mask-size-${parseCidr(cidr)?.family.toLowerCase()}`, hostPrefix] as const,
  );
  return {
    'leader-elect': true,
    ...(!cp.highlyAvailable && SLOW_LEASE),
    'cluster-name': cp.spec.infraID ?? cp.name,
    controllers: '*,bootstrapsigner,tokencleaner',
    'use-service-account-credentials': true,
    'service-account-private-key-file': mounts.secret(SERVICE_ACCOUNT_KEY, 'key'),
    'root-ca-file': mounts.configMap(ROOT_CA, 'ca.crt'),
    'cluster-signing-cert-file': mounts.secret(CLUSTER_SIGNER, 'tls.crt'),
    'cluster-signing-key-file': mounts.secret(CLUSTER_SIGNER, 'tls.key'),
    'allocate-node-cidrs': true,
    'cluster-cidr': pods.map(({ cidr }) => cidr).join(','),
    'service-cluster-ip-range': services.join(','),
    ...Object.fromEntries(nodeRanges),
  };
}

/** Once started, it stays. Settings of its own start it too, so that a wrong one shows at once. */
function needsScheduler(cp: ControlPlane): boolean {
  const { configuration, release } = cp.spec;
  const signs = [cp.deployments.get(SCHEDULER), configuration?.extraArgs?.[SCHEDULER], release?.images?.[SCHEDULER]];
  return servesNodes(cp) || signs.some(Boolean);
}

export function controllers(): Feature {
  let hasHadPods = false;
  const components: Component[] = [
    controller('kube-controller-manager', 10257, '128Mi', controllerManagerFlags),
    {
      // Two schedulers overlap only in a rollout, where the API server lets one of them bind each pod.
      ...controller(SCHEDULER, 10259, '64Mi', (cp) => ({ 'leader-elect': cp.highlyAvailable })),
      enabled: (cp) => hasHadPods || needsScheduler(cp),
    },
  ];
  return {
    name: 'controllers',
    components,
    certificates: () =>
      components.flatMap(({ name }): CertificateSpec[] => [
        guestKubeconfig(`${name}-client`, `system:${name}`),
        { name: `${name}-serving`, signer: ROOT_CA, commonName: name, usages: ['server'], hosts: [name] },
      ]),
    startInGuest(context) {
      releaseLeaseOnExit(context);
      hasHadPods = context.deployments.get(SCHEDULER) !== undefined;
      if (hasHadPods) return;
      onFirstPod(context, () => {
        hasHadPods = true;
        context.requeue();
      });
    },
  };
}
