import type { ApiObjectProps } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import { HEALTH_PORT, HYPERSHIFT_OPERATOR as NAME, WAKER } from '../api/programs';
import { PRIORITY_CLASSES } from '../api/priority-classes';
import { restrictedPod, toEnv } from '../kubernetes/pods';
import { asAccount, clusterRole, grant, grantClusterWide, serviceAccount } from '../kubernetes/rbac';
import { MACHINE_ROLES } from '../platforms/rbac';
import {
  CONTROL_PLANE_OPERATOR_ROLE,
  CONTROL_PLANE_OPERATOR_RULES,
  HYPERSHIFT_OPERATOR_RULES,
  OWN_NAMESPACE_RULES,
  WAKER_RULES,
} from './built-in-operator-rbac';
import { requests } from './pods';

export interface BuiltInOperatorSettings {
  readonly image: string;
  readonly namespace: string;
  readonly openShift?: boolean;
  readonly replicas?: number;
  readonly env?: Readonly<Record<string, string | undefined>>;
}

const CLUSTER_ROLE = 'hypershift-constructs-operator';
const labels = { app: NAME };

function pod({ image, namespace, openShift, env = {} }: BuiltInOperatorSettings): k8s.PodSpec {
  const get = (path: string): k8s.HttpGetAction => ({ path, port: k8s.IntOrString.fromNumber(HEALTH_PORT) });
  const container: k8s.Container = {
    name: NAME,
    image,
    imagePullPolicy: 'IfNotPresent',
    // V8 would let the heap grow to four times what is in use.
    command: ['node', '--max-semi-space-size=4', '--heap-growing-percent=30', `/app/${NAME}.mjs`],
    env: [
      ...toEnv({ POD_NAMESPACE: namespace, OPERATOR_IMAGE: image }),
      { name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
      ...toEnv(env),
    ],
    ports: [{ name: 'metrics', containerPort: HEALTH_PORT }],
    resources: requests('50m', '128Mi'),
    startupProbe: { httpGet: get('/readyz'), periodSeconds: 1, failureThreshold: 300 },
    readinessProbe: { httpGet: get('/readyz'), timeoutSeconds: 5 },
    livenessProbe: { httpGet: get('/healthz'), timeoutSeconds: 10, failureThreshold: 6 },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
  const spread = { maxSkew: 1, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'ScheduleAnyway' };
  const topologySpreadConstraints = [{ ...spread, labelSelector: { matchLabels: labels } }];
  return restrictedPod({ serviceAccountName: NAME, topologySpreadConstraints, containers: [container] }, { openShift });
}

/** The HyperShift operator and its rights. Its namespace and the CRDs must exist. */
export function builtInOperatorManifests(settings: BuiltInOperatorSettings): {
  rights: ApiObjectProps[];
  deployment: ApiObjectProps;
} {
  const { namespace, replicas = 2 } = settings;
  const metadata = { name: NAME, namespace };
  const waker = { name: WAKER, namespace };
  const selector = { matchLabels: labels };
  const rights = [
    ...Object.values(PRIORITY_CLASSES).map(({ name, value }) =>
      // They order evictions. Preemption would let a new cluster push out routers and your own workloads.
      k8s.KubePriorityClass.manifest({ metadata: { name }, value, preemptionPolicy: 'Never' }),
    ),
    serviceAccount(metadata),
    clusterRole(CONTROL_PLANE_OPERATOR_ROLE, CONTROL_PLANE_OPERATOR_RULES),
    ...Object.entries(MACHINE_ROLES).map(([name, rules]) => clusterRole(name, rules)),
    ...grantClusterWide(CLUSTER_ROLE, HYPERSHIFT_OPERATOR_RULES, asAccount(metadata)),
    ...grant(metadata, OWN_NAMESPACE_RULES, asAccount(metadata)),
    serviceAccount(waker),
    ...grant(waker, WAKER_RULES, asAccount(waker)),
  ];
  const deployment = k8s.KubeDeployment.manifest({
    metadata: { ...metadata, labels },
    spec: { replicas, selector, template: { metadata: { labels }, spec: pod(settings) } },
  });
  return { rights, deployment };
}
