import type { PlatformType } from '../../../../lib/api/types.generated';
import { isCloud } from '../../../../lib/machines/requirements';
import { IGNITION_VERSION, lines, textFile } from '../../../control-plane-operator/features/workers/payload/ignition';
import type { PoolDefinition } from '../../../node-pools/definition';

const SCRIPT = '/opt/bin/kubernetes-provider-id';
/** Fedora CoreOS's name for Afterburn, and Flatcar's. Their variables differ likewise. */
const METADATA_UNITS = 'afterburn.service coreos-metadata.service';

/** Its arguments are the folder of Afterburn's files, and the kubelet configuration to write. */
export const AWS_PROVIDER_ID_SCRIPT = lines(
  '#!/bin/sh',
  'set -eu',
  'value() { cat "$1"/* | sed -n -E "s/^(AFTERBURN_AWS|COREOS_EC2)_$2=//p" | head -n 1 | grep .; }',
  'zone=$(value "$1" AVAILABILITY_ZONE)',
  'instance=$(value "$1" INSTANCE_ID)',
  'cat > "$2" <<END',
  'apiVersion: kubelet.config.k8s.io/v1beta1',
  'kind: KubeletConfiguration',
  'providerID: aws:///$zone/$instance',
  'END',
);

// The other clouds find an instance by its host name. AWS does so only while the VPC's DNS settings are the defaults.
const AWS_PROVIDER_ID = {
  ignition: { version: IGNITION_VERSION },
  storage: { files: [textFile(SCRIPT, AWS_PROVIDER_ID_SCRIPT, 0o755)] },
  systemd: {
    units: [
      {
        name: 'kubelet.service',
        dropins: [
          {
            name: '10-provider-id.conf',
            contents: lines(
              '[Unit]',
              `Wants=${METADATA_UNITS}`,
              `After=${METADATA_UNITS}`,
              '[Service]',
              `ExecStartPre=${SCRIPT} /run/metadata /etc/kubernetes/kubelet.conf.d/provider-id.conf`,
            ),
          },
        ],
      },
    ],
  },
};

/** The definition, for nodes that are instances of this platform. */
export function onPlatform(definition: PoolDefinition, type: PlatformType): PoolDefinition {
  const ignition = [...(type === 'AWS' ? [AWS_PROVIDER_ID] : []), ...definition.ignition];
  return { ...definition, ignition, ...(isCloud(type) && { externalCloudProvider: true }) };
}
