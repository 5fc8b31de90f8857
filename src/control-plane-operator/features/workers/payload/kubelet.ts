import { gatesForKubelet } from '../../../../../lib/api/feature-gate-releases';
import { GROUP } from '../../../../../lib/api/group';
import { hashOf } from '../../../../runtime';
import { NODE_POOL_LABEL, type PoolDefinition } from '../../../../contracts/node-pools';
import type { NodeCluster } from './cluster';
import { credentialProvider } from './credential-provider';
import { proxyDropins, SETUP_UNIT } from './host';
import { UPSTREAM_RESOLV_CONF } from './local-dns';
import { file, jsonFile, lines, type NodePart } from './parts';
import { providerId } from './provider-id';

/** A kubelet registers with it, and so says which URL of the API server it was given. */
export const API_ENDPOINT_LABEL = `${GROUP}/api-endpoint`;
export const endpointLabel = (url: string): string => hashOf(url).slice(0, 12);

const BINARY = '/opt/bin/kubelet';
const CONFIG = '/etc/kubernetes/kubelet.json';
const CONFIG_FOLDER = '/etc/kubernetes/kubelet.conf.d';
const CLIENT_CA = '/etc/kubernetes/kubelet-client-ca.crt';
const BOOTSTRAP_KUBECONFIG = '/etc/kubernetes/bootstrap-kubeconfig';
/** For flags that only the machine knows, such as its provider ID: a unit that runs earlier sets KUBELET_EXTRA_ARGS. */
const ENVIRONMENT = '/etc/kubernetes/kubelet.env';

const CONFIG_TYPE = { apiVersion: 'kubelet.config.k8s.io/v1beta1', kind: 'KubeletConfiguration' };

/** The kubelet will not start with most labels of Kubernetes' own domains. The operator adds those after it joins. */
const isReserved = (label: string): boolean => /(^|\.)(kubernetes|k8s)\.io\//.test(label);

export function kubelet(cluster: NodeCluster, pool: PoolDefinition, bootstrapToken: string): NodePart {
  // The kubelet reads these in the order of their names, and will not start if their folder is missing.
  const overrides = [{ registerWithTaints: pool.taints }, ...pool.kubeletConfig].map((settings, index) =>
    jsonFile(`${CONFIG_FOLDER}/${String(index).padStart(3, '0')}-pool.conf`, { ...settings, ...CONFIG_TYPE }, 0o600),
  );
  const [id, credentials] = [providerId(pool, CONFIG_FOLDER), credentialProvider(cluster, pool)];
  const dropins = [...id.dropins, ...proxyDropins(cluster)];
  return {
    files: [
      file(BINARY, pool.kubelet, 0o755),
      jsonFile(CONFIG, configuration(cluster, pool), 0o600),
      ...overrides,
      ...id.files,
      ...credentials.files,
      file(CLIENT_CA, cluster.kubeletClientCa, 0o600),
      jsonFile(BOOTSTRAP_KUBECONFIG, bootstrapKubeconfig(cluster, bootstrapToken), 0o600),
      ...(cluster.pullSecret ? [file('/var/lib/kubelet/config.json', cluster.pullSecret, 0o600)] : []),
    ],
    units: [
      { name: 'kubelet.service', enabled: true, contents: unit(cluster, pool, credentials.flags), dropins },
      ...credentials.units,
    ],
  };
}

function configuration({ dnsAddress, featureGates }: NodeCluster, { version }: PoolDefinition): object {
  return {
    ...CONFIG_TYPE,
    featureGates: gatesForKubelet(featureGates, version),
    authentication: { anonymous: { enabled: false }, webhook: { enabled: true }, x509: { clientCAFile: CLIENT_CA } },
    authorization: { mode: 'Webhook' },
    rotateCertificates: true,
    serverTLSBootstrap: true,
    cgroupDriver: 'systemd',
    clusterDNS: [dnsAddress],
    clusterDomain: 'cluster.local',
    resolvConf: UPSTREAM_RESOLV_CONF,
    // Otherwise the kubelet exits on a system with swap or zram. Pods still get none of it.
    failSwapOn: false,
    // The default is under /usr, which is read-only.
    volumePluginDir: '/var/lib/kubelet/volumeplugins',
    kubeReserved: { cpu: '100m', memory: '256Mi' },
  };
}

function bootstrapKubeconfig({ apiServerUrl, rootCa }: NodeCluster, token: string): object {
  const cluster = { server: apiServerUrl, 'certificate-authority-data': Buffer.from(rootCa).toString('base64') };
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'cluster', cluster }],
    users: [{ name: 'bootstrap', user: { token } }],
    contexts: [{ name: 'bootstrap', context: { cluster: 'cluster', user: 'bootstrap' } }],
    'current-context': 'bootstrap',
  };
}

function unit({ apiServerUrl }: NodeCluster, pool: PoolDefinition, flags: string[]): string {
  // The NodePool controller has checked that labels hold nothing that means something to systemd.
  const own = { [API_ENDPOINT_LABEL]: endpointLabel(apiServerUrl), [NODE_POOL_LABEL]: pool.name };
  const labels = Object.entries({ ...pool.labels, ...own }).filter(([key]) => !isReserved(key));
  const command = [
    BINARY,
    `--config=${CONFIG}`,
    `--config-dir=${CONFIG_FOLDER}`,
    `--bootstrap-kubeconfig=${BOOTSTRAP_KUBECONFIG}`,
    '--kubeconfig=/var/lib/kubelet/kubeconfig',
    `--node-labels=${labels.map(([key, value]) => `${key}=${value}`).join(',')}`,
    ...(pool.cloud ? ['--cloud-provider=external'] : []),
    ...flags,
    '$KUBELET_EXTRA_ARGS',
  ];
  return lines(
    '[Unit]',
    'Description=Kubernetes node agent',
    `Requires=${SETUP_UNIT}`,
    'Wants=containerd.service network-online.target',
    `After=${SETUP_UNIT} containerd.service network-online.target`,
    'StartLimitIntervalSec=0',
    '[Service]',
    `EnvironmentFile=-${ENVIRONMENT}`,
    `ExecStart=${command.join(' ')}`,
    'Restart=always',
    'RestartSec=5',
    '[Install]',
    'WantedBy=multi-user.target',
  );
}
