import type { NodeCluster } from './cluster';
import { lines, type NodePart, textFile } from './ignition';

const CONFIG = '/etc/containerd/config.toml';
const CRI = 'plugins."io.containerd.grpc.v1.cri"';

/** Both systems ship containerd, each set up in its own way. Format 2 is read by containerd 1.6 to 2.x. */
export function containerd({ pauseImage }: NodeCluster): NodePart {
  const config = lines(
    'version = 2',
    `[${CRI}]`,
    `sandbox_image = ${JSON.stringify(pauseImage)}`,
    `[${CRI}.cni]`,
    'bin_dir = "/opt/cni/bin"',
    'conf_dir = "/etc/cni/net.d"',
    `[${CRI}.registry]`,
    'config_path = "/etc/containerd/certs.d"',
    `[${CRI}.containerd.runtimes.runc]`,
    'runtime_type = "io.containerd.runc.v2"',
    `[${CRI}.containerd.runtimes.runc.options]`,
    'SystemdCgroup = true',
  );
  const useConfig = lines('[Service]', 'ExecStart=', `ExecStart=/usr/bin/containerd --config ${CONFIG}`);
  return {
    files: [textFile(CONFIG, config)],
    units: [
      { name: 'containerd.service', enabled: true, dropins: [{ name: '90-kubernetes.conf', contents: useConfig }] },
    ],
  };
}
