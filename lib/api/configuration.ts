import { apiServer } from './api-server';
import { authentication, oauth } from './authentication';
import { KUBERNETES_COMPONENTS } from './names';
import { featureGate } from './feature-gates';
import { block, matching, only, optional, stringMap } from './fields';
import { proxy } from './proxy';
import { DEFAULT_NODE_PORT_RANGE } from './defaults';

const network = block(
  'NetworkConfiguration',
  {
    serviceNodePortRange: optional(
      matching(/^\d{1,5}-\d{1,5}$/, 11, `must be a port range such as ${DEFAULT_NODE_PORT_RANGE}`),
      "The guest's node ports. The ports on which the control plane is published are checked against it too.",
      DEFAULT_NODE_PORT_RANGE,
    ),
  },
  'clusterNetwork externalIP networkDiagnostics networkType serviceNetwork',
);

const extraArgs = block(
  'ExtraArgs',
  Object.fromEntries(
    KUBERNETES_COMPONENTS.map((name) => [name, optional(stringMap, `Flags of ${name}, with no dashes in front.`)]),
  ),
);

export const configuration = block(
  'Configuration',
  {
    apiServer: optional(apiServer, 'Settings of the API server.'),
    authentication,
    oauth,
    featureGate: optional(
      featureGate,
      'Feature gates of the control plane and the kubelets.',
      "the release's defaults",
    ),
    extraArgs: only('BuiltIn', optional(extraArgs, 'Flags that have no setting of their own.')),
    network: optional(network, 'Settings of the guest network.'),
    proxy: optional(proxy, 'The HTTP proxy through which nodes reach what is outside the cluster.', 'none'),
  },
  'image ingress operatorhub scheduler',
);
