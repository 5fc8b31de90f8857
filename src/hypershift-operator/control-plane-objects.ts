import { RECORD_ANNOTATION } from '../contracts/cluster-record';
import { HEALTH_PORT } from '../../lib/api/programs';
import type { HostedClusterSpec } from '../../lib/api/types.generated';
import { CONTROL_PLANE_OPERATOR_ROLE } from '../../lib/constructs/built-in-operator-rbac';
import { toEnv } from '../../lib/kubernetes/pods';
import { asAccount, roleBinding, serviceAccount } from '../../lib/kubernetes/rbac';
import { CONTROL_PLANE_OPERATOR, OPERATOR_ENV } from '../contracts/control-plane';
import { controlPlanePod, programContainer, runProgramProbes } from '../contracts/pods';
import { Deployment, HostedControlPlane, type Manifest, canonicalJson } from '../runtime';
import type { ClusterContext } from './feature';
import { clusterLabels, prescribedUserId } from './namespaces';

export function hostedControlPlane(
  { cluster, namespace, status }: ClusterContext,
  spec: HostedClusterSpec,
): HostedControlPlane {
  const annotations = status.record && { [RECORD_ANNOTATION]: canonicalJson(status.record) };
  const metadata = { name: cluster.metadata.name, namespace, labels: clusterLabels(cluster), annotations };
  return { ...HostedControlPlane.type, metadata, spec };
}

/** It mostly waits, so V8's compilers would only take memory: a third of all that it uses. */
const INTERPRETED = ['--optimize-for-size', '--no-opt', '--no-maglev', '--no-sparkplug', '--single-threaded'];

/** The control plane operator, with rights in its own namespace alone. */
export function controlPlaneOperator(context: ClusterContext, spec: HostedClusterSpec): Manifest[] {
  const { cluster, namespace, image, namespaces } = context;
  const metadata = { name: CONTROL_PLANE_OPERATOR, namespace };
  const labels = { app: CONTROL_PLANE_OPERATOR };
  const userId = prescribedUserId(namespaces.get(namespace));
  const env = {
    [OPERATOR_ENV.namespace]: namespace,
    [OPERATOR_ENV.name]: cluster.metadata.name,
    [OPERATOR_ENV.image]: image,
    [OPERATOR_ENV.userId]: userId?.toString(),
    MALLOC_ARENA_MAX: '1',
  };
  const container = {
    ...programContainer(image, CONTROL_PLANE_OPERATOR, INTERPRETED),
    // The request is also its share of a busy node, where with less it misses its liveness probe as it starts.
    resources: { requests: { cpu: '50m', memory: '64Mi' } },
    ...runProgramProbes,
    env: toEnv(env),
    ports: [{ name: 'metrics', containerPort: HEALTH_PORT }],
  };
  const pod = controlPlanePod({ serviceAccountName: CONTROL_PLANE_OPERATOR, containers: [container] }, spec, userId);
  return [
    serviceAccount(metadata),
    roleBinding(metadata, CONTROL_PLANE_OPERATOR_ROLE, asAccount(metadata)),
    {
      ...Deployment.type,
      metadata: { ...metadata, labels },
      spec: {
        replicas: 1,
        revisionHistoryLimit: 2,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: pod },
      },
    },
  ];
}
