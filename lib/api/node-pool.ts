import * as z from 'zod';
import * as field from './fields';
import { block, count, duration, intOrString, only, optional, required, requiredUpstream } from './fields';
import { pausedUntil } from './hosted-cluster';
import { poolPlatform } from './node-pool-platforms';
import { poolRelease } from './release-fields';

const management = block(
  'NodePoolManagement',
  {
    upgradeType: requiredUpstream(
      z.enum(['Replace', 'InPlace']),
      'How nodes get a new version or configuration.',
      'Replace',
    ),
    autoRepair: optional(field.flag, 'Replaces machines whose nodes stay unhealthy.', 'false'),
    replace: optional(
      block('ReplaceUpgrade', {
        strategy: optional(z.enum(['RollingUpdate', 'OnDelete']), 'When machines are replaced.', 'RollingUpdate'),
        rollingUpdate: optional(
          block('RollingUpdate', {
            maxSurge: optional(intOrString, 'Extra machines during an update: a number or a percentage.', '1'),
            maxUnavailable: optional(intOrString, 'Missing machines during an update: a number or a percentage.', '0'),
          }),
          'Options of the RollingUpdate strategy.',
        ),
      }),
      'Options of the Replace type.',
    ),
  },
  'inPlace',
);

const taint = block('Taint', {
  key: required(field.text, 'The key.'),
  value: optional(z.string(), 'The value.'),
  effect: required(
    z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
    'What it does to pods that do not tolerate it.',
  ),
});

const download = block('NodeDownload', {
  url: optional(
    field.matching(/^https?:\/\/\S+$/, 2048, 'must be an http:// or https:// URL'),
    'Where to get it.',
    'the official release',
  ),
  sha256: optional(
    field.matching(/^[0-9a-fA-F]{64}$/, 64, 'must be 64 hexadecimal digits'),
    'Its checksum.',
    'that of the official release, for pinned versions',
  ),
});

const binaries = block('NodeBinaries', {
  kubelet: optional(download, 'The kubelet program.'),
  cniPlugins: optional(download, 'The reference CNI plugins, as a .tgz archive.'),
});

export const nodePoolSpec = block(
  'NodePoolSpec',
  {
    clusterName: required(field.objectName, 'The HostedCluster, in the same namespace.'),
    platform: required(poolPlatform, 'The machines.'),
    release: requiredUpstream(poolRelease, 'What the nodes run.', "the control plane's release"),
    replicas: optional(count, 'The number of nodes. It excludes autoScaling.', '0'),
    autoScaling: optional(
      block('NodePoolAutoScaling', {
        min: required(count, 'The fewest nodes.'),
        max: required(z.int32().min(1), 'The most nodes.'),
      }),
      'Lets the number of nodes follow demand. It excludes replicas.',
    ),
    arch: optional(
      field.oneOf('Architecture', ['amd64', 'arm64', 'ppc64le', 's390x']),
      'The processor architecture.',
      'amd64',
    ),
    management: requiredUpstream(management, 'How nodes are upgraded and repaired.'),
    nodeLabels: optional(field.stringMap, 'Labels of the nodes.'),
    taints: optional(z.array(taint), 'Taints of the nodes.'),
    config: optional(z.array(field.localReference), 'ConfigMaps whose key `config` holds configuration for the nodes.'),
    bootstrap: only(
      'BuiltIn',
      optional(
        field.oneOf('Bootstrap', ['Ignition', 'CloudInit']),
        'The form of the user data: Ignition for Flatcar and Fedora CoreOS, CloudInit for Ubuntu and Debian.',
        'Ignition',
      ),
    ),
    binaries: only('BuiltIn', optional(binaries, 'What a machine downloads when it first boots.')),
    nodeDrainTimeout: optional(duration, 'How long a node may take to drain.', 'no limit'),
    nodeVolumeDetachTimeout: optional(duration, "How long a node's volumes may take to detach.", 'no limit'),
    pausedUntil,
  },
  'osImageStream tuningConfig',
);
