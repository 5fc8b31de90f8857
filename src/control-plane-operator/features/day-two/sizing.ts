import { KUBERNETES_COMPONENTS } from '../../../../lib/api/names';
import { DAY_TWO_DEFAULTS } from '../../../../lib/api/defaults';
import type { SizeClass } from '../../../../lib/api/types.generated';
import { Deployment, HorizontalPodAutoscaler, condition } from '../../../runtime';
import { apiServerReplicas } from '../../core/api-server';
import { API_SERVER, kubernetesOf, stillRolling, type ControlPlane, type Feature } from '../../framework';

type Sized = (typeof KUBERNETES_COMPONENTS)[number];

/** Small is what each component declares. */
const CLASSES: Readonly<Partial<Record<SizeClass, Record<Sized, { cpu: string; memory: string }>>>> = {
  Medium: {
    etcd: { cpu: '500m', memory: '1Gi' },
    'kube-apiserver': { cpu: '1', memory: '4Gi' },
    'kube-controller-manager': { cpu: '200m', memory: '512Mi' },
    'kube-scheduler': { cpu: '100m', memory: '256Mi' },
  },
  Large: {
    etcd: { cpu: '2', memory: '8Gi' },
    'kube-apiserver': { cpu: '4', memory: '16Gi' },
    'kube-controller-manager': { cpu: '1', memory: '4Gi' },
    'kube-scheduler': { cpu: '500m', memory: '1Gi' },
  },
};

const AUTOSCALER_SET = 'api-server-autoscaler';

const autoscalingOf = ({ spec }: ControlPlane): NonNullable<ControlPlane['spec']['sizing']>['apiServerAutoscaling'] =>
  spec.hibernate ? undefined : spec.sizing?.apiServerAutoscaling;

function autoscalers(cp: ControlPlane): HorizontalPodAutoscaler[] {
  const autoscaling = autoscalingOf(cp);
  if (!autoscaling) return [];
  const { maxReplicas, targetCpuPercent = DAY_TWO_DEFAULTS.targetCpuPercent } = autoscaling;
  const target = { type: 'Utilization', averageUtilization: targetCpuPercent };
  const spec: HorizontalPodAutoscaler['spec'] = {
    scaleTargetRef: { ...Deployment.type, name: API_SERVER },
    minReplicas: apiServerReplicas(cp).min,
    maxReplicas,
    metrics: [{ type: 'ContainerResource', containerResource: { name: 'cpu', container: API_SERVER, target } }],
    // A new API server fills its caches from etcd, and one that goes drops its watches.
    behavior: {
      scaleDown: { stabilizationWindowSeconds: 1800, policies: [{ type: 'Pods', value: 1, periodSeconds: 600 }] },
    },
  };
  return [{ ...HorizontalPodAutoscaler.type, metadata: { name: API_SERVER }, spec }];
}

/** Whether the API server has pods for an autoscaler to count from: it does not scale up from none. */
const apiServerRuns = (cp: ControlPlane): boolean => Boolean(cp.deployments.get(API_SERVER)?.spec?.replicas);

export const sizing = (): Feature => ({
  name: 'sizing',

  // A field that its only manager stops applying goes back to its default, so another manager takes it first.
  async prepare(cp) {
    if (!autoscalingOf(cp) || !apiServerRuns(cp) || (await cp.applier.members(AUTOSCALER_SET)).length > 0) return;
    const spec = { replicas: cp.deployments.get(API_SERVER)?.spec?.replicas };
    const metadata = { name: API_SERVER, namespace: cp.namespace };
    await cp.client.apply({ ...Deployment.type, metadata, spec }, { fieldManager: AUTOSCALER_SET });
    await cp.applier.sync(AUTOSCALER_SET, autoscalers(cp));
  },

  adjust(workload, cp) {
    const name = KUBERNETES_COMPONENTS.find((sized) => sized === workload.metadata.name);
    const container = workload.spec.template.spec.containers.find((candidate) => candidate.name === name);
    if (!name || !container) return;
    const { class: size = 'Small', requests } = cp.spec.sizing ?? {};
    const wanted = Object.entries({ ...container.resources?.requests, ...CLASSES[size]?.[name], ...requests?.[name] });
    container.resources = { requests: Object.fromEntries(wanted.map(([resource, amount]) => [resource, `${amount}`])) };
    const isAutoscaled = name === API_SERVER && autoscalingOf(cp) && apiServerRuns(cp) && workload.spec.replicas > 0;
    if (isAutoscaled) delete (workload.spec as { replicas?: number }).replicas;
  },

  async reconcile(cp) {
    // `prepare` alone creates the autoscaler.
    if ((await cp.applier.members(AUTOSCALER_SET)).length > 0) await cp.applier.sync(AUTOSCALER_SET, autoscalers(cp));
    if (!cp.spec.sizing || cp.spec.hibernate) return cp.removeCondition('SizeApplied');
    const awaited = stillRolling(cp, kubernetesOf(cp));
    const size = cp.spec.sizing.class ?? 'Small';
    cp.setCondition(condition('SizeApplied', !awaited, size, awaited && `Waiting for ${awaited}.`));
  },
});
