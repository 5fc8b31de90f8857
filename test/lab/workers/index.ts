import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { API_VERSIONS } from '../../../lib/api/group';
import { run } from '../../support/api-server';
import { program } from '../../support/programs';
import { containerdConfig, KUBELET_FLAGS } from '../container-host';
import { CLUSTERS_NAMESPACE, LabCluster } from '../hosted-clusters';
import type { Lab } from '../lab';
import { boot, MIRROR_URL } from './boot';
import { KUBE_PROXY_CONFIG, NETWORK_PLUGIN } from './network-plugin';

const [GUEST_MANIFESTS, NODE_CONFIG] = ['lab-guest', 'lab-node'];

const inlineFile = (path: string, text: string) => ({
  path,
  overwrite: true,
  contents: { source: `data:;base64,${btoa(text)}` },
});

/** What a sandbox needs changed, given as any pool's own configuration would be. */
const SANDBOX_CONFIG = [
  {
    ignition: { version: '3.2.0' },
    storage: {
      files: [
        inlineFile('/etc/containerd/config.toml', containerdConfig(false)),
        inlineFile('/etc/kubernetes/kubelet.env', `KUBELET_EXTRA_ARGS="${KUBELET_FLAGS.join(' ')}"\n`),
      ],
    },
  },
  {
    kind: 'KubeletConfiguration',
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    evictionHard: { 'memory.available': '1Mi' },
    imageGCHighThresholdPercent: 100,
  },
];

function configMap(name: string, key: string, documents: object[]) {
  const data = { [key]: documents.map((document) => JSON.stringify(document)).join('\n---\n') };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: CLUSTERS_NAMESPACE }, data };
}

/** The part of a cluster's spec, or props, that it needs in order to have workers in the lab. Call `installOperator` first. */
export async function withWorkers(lab: Lab) {
  await lab.apply(
    configMap(GUEST_MANIFESTS, 'network.yaml', [...NETWORK_PLUGIN, KUBE_PROXY_CONFIG]),
    configMap(NODE_CONFIG, 'config', SANDBOX_CONFIG),
  );
  return { guestManifests: [{ name: GUEST_MANIFESTS }] };
}

/** Fills the mirror with the lab's own builds, and returns the `binaries` of a pool that uses them. */
async function mirrorBinaries(mirror: string, version?: string) {
  const [kubelet, cniPlugins] = [`kubelet-${version ?? 'newest'}`, 'cni-plugins.tgz'];
  mkdirSync(mirror, { recursive: true });
  if (!existsSync(join(mirror, kubelet))) copyFileSync(program('kubelet', version), join(mirror, kubelet));
  if (!existsSync(join(mirror, cniPlugins))) {
    await run('tar', ['-czf', join(mirror, cniPlugins), '-C', '/usr/lib/cni', 'bridge', 'host-local', 'loopback']);
  }
  const download = async (file: string) => ({
    url: `${MIRROR_URL}/${file}`,
    sha256: (await run('sha256sum', [join(mirror, file)])).slice(0, 64),
  });
  return { kubelet: await download(kubelet), cniPlugins: await download(cniPlugins) };
}

/** Applies the NodePool `CLUSTER-NAME`. `spec` is laid over one replica with the lab's binaries and configuration. */
export async function applyPool(cluster: LabCluster, name = 'workers', spec: any = {}) {
  const pool = new LabPool(cluster, `${cluster.name}-${name}`);
  const { platform, release } = (await cluster.get()).spec;
  await cluster.lab.apply({
    apiVersion: API_VERSIONS.BuiltIn,
    kind: 'NodePool',
    metadata: { name: pool.name, namespace: CLUSTERS_NAMESPACE },
    spec: {
      clusterName: cluster.name,
      platform: { type: platform.type },
      replicas: 1,
      binaries: await mirrorBinaries(pool.mirror, (spec.release ?? release)?.version),
      ...spec,
      config: [{ name: NODE_CONFIG }, ...(spec.config ?? [])],
    },
  });
  return pool;
}

/** A NodePool in the lab. */
export class LabPool {
  readonly mirror: string;

  constructor(
    readonly cluster: LabCluster,
    readonly name: string,
  ) {
    this.mirror = cluster.lab.path('mirror');
  }

  async get() {
    const path = `/apis/${API_VERSIONS.BuiltIn}/namespaces/${CLUSTERS_NAMESPACE}/nodepools/${this.name}`;
    return (await this.cluster.lab.request('GET', path)).body;
  }

  /** Waits until a condition is true of the present spec. */
  async waitFor(type: string) {
    await this.cluster.waitFor(`${type} of the pool ${this.name}`, async () => {
      const { metadata, status } = await this.get();
      const found = status.conditions.find((condition: any) => condition.type === type);
      if (found.status === 'True' && found.observedGeneration === metadata.generation) return true;
      throw new Error(status.conditions.map((condition: any) => condition.message).join(' '));
    });
  }

  async userData() {
    await this.waitFor('ValidGeneratedPayload');
    const { name, namespace } = (await this.get()).status.userData;
    return (await this.cluster.secret(name, namespace)).value;
  }

  /** Boots a machine from the pool's user data, and waits until it is a ready node. The cluster must be available. */
  async startWorker(hostname?: string) {
    const { cluster } = this;
    await cluster.waitFor("the lab's kube-proxy settings, which `withWorkers` gives", async () =>
      (await cluster.kubectl(['get', 'configmap', 'kube-proxy', '-n', 'kube-system', '-o', 'yaml'])).includes(
        'maxPerCore',
      ),
    );
    const machine = await cluster.lab.startMachine({ hostname, containerd: false });
    await boot(machine, await this.userData(), this.mirror);
    const ready = ['wait', '--for=condition=Ready', '--timeout=10s', `node/${machine.hostname}`];
    await machine.waitFor('the node to be ready', () => cluster.kubectl(ready));
    return machine;
  }
}
