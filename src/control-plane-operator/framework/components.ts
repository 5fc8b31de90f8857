import { KUBERNETES_COMPONENTS } from '../../../lib/api/names';
import { findCondition, type Deployment, type StatefulSet } from '../../runtime';
import { isAwake } from '../../contracts/control-plane';
import type { ComponentState, ControlPlane, PodSummary, ReconcileContext } from './context';
import { Waiting, type Component, type Feature } from './feature';
import type { Findings } from './findings';
import { isServing, livePods, liveWorkload } from './rollout';
import { COMPONENT_LABEL, disruptionBudgets, renderWorkload } from './workload';

export const API_SERVER = 'kube-apiserver';
export const ETCD = 'etcd';

/** The names of etcd and of Kubernetes' own programs, as far as the cluster runs them. */
export function kubernetesOf(cp: ControlPlane): string[] {
  const components = cp.features.flatMap((feature) => feature.components ?? []);
  return KUBERNETES_COMPONENTS.filter((name) => components.find((each) => each.name === name)?.enabled?.(cp) ?? true);
}

/** How long a new pod of a StatefulSet may take to become ready before that counts as an outage. */
const START_MS = 5 * 60_000;

/** Brings each enabled component up to date, as far as its dependencies allow, and removes the others. */
export async function reconcileComponents(
  cp: ReconcileContext,
  all: readonly Feature[],
  findings: Findings,
): Promise<void> {
  for (const feature of all) {
    for (const component of feature.components ?? []) {
      await findings.attempt(component.name, async () => {
        if (cp.features.includes(feature) && (component.enabled?.(cp) ?? true))
          return reconcile(component, cp, findings);
        await cp.applier.sync(`component/${component.name}`, []);
        return cp.applier.sync(`component/${component.name}/objects`, []);
      });
    }
  }
}

async function reconcile(component: Component, cp: ReconcileContext, findings: Findings): Promise<void> {
  const { name, dependsOn = [API_SERVER], firstStartWaitsFor } = component;
  const applied = await findings.attempt(name, async () => {
    // Skip the wait while hibernated: its dependencies are scaled to zero.
    const hasOwnStart =
      firstStartWaitsFor !== undefined && !liveWorkload(cp, name)?.spec?.replicas && !cp.spec.hibernate;
    const awaited = hasOwnStart && firstStartWaitsFor(cp);
    if (awaited) throw new Waiting(`waiting for ${awaited}`);
    const objects = [...(component.objects?.(cp) ?? []), ...disruptionBudgets(component, cp)];
    await cp.applier.sync(`component/${name}/objects`, objects);
    const workload = renderWorkload(component, cp);
    const blocker = !hasOwnStart && dependsOn.find((other) => !isSettled(cp.components.get(other)));
    if (blocker && workload.spec.replicas !== 0 && !(await cp.applier.isCurrent(`component/${name}`, workload))) {
      throw new Waiting(`waiting for ${blocker}`);
    }
    await cp.applier.sync(`component/${name}`, [workload]);
    return true;
  });

  const live = liveWorkload(cp, name);
  const [wanted, ready] = [live?.spec?.replicas ?? 1, live?.status?.readyReplicas ?? 0];
  const state = {
    available: isServing(live, component.needsQuorum),
    updated: applied === true && live !== undefined && isRolledOut(live),
    ready: ready >= wanted,
  };
  cp.components.set(name, state);
  if (!live || (state.ready && isRolledOut(live))) return;
  const stuck = cp.pods.list().filter((pod) => pod.stuckReason && pod.metadata.labels?.[COMPONENT_LABEL] === name);
  const summary = state.ready ? 'rolling out' : `${ready} of ${wanted} pods are ready`;
  const message = `${name}: ${summary}${stuck[0] ? ` (${stuck[0].stuckReason})` : ''}`;
  // The old pods serve, and the new ones will not start however long one waits.
  const isRefused = (state.ready || component.isTrial) && stuck.some(({ hasCrashed }) => hasCrashed);
  (isRefused || shouldBeReady(live, cp) ? findings.outages : findings.waiting).add(message);
}

/** For `firstStartWaitsFor` of a component that needs the API server, and would only slow its start. */
export function untilApiServes({ components }: ControlPlane): string | undefined {
  return components.get(API_SERVER)?.available ? undefined : API_SERVER;
}

function isSettled(state: ComponentState | undefined): boolean {
  return state !== undefined && state.available && state.updated;
}

export function isRolledOut({ metadata, spec, status }: Deployment | StatefulSet): boolean {
  const wanted = spec?.replicas ?? 1;
  const counts = [status?.replicas ?? 0, status?.updatedReplicas ?? 0];
  return status?.observedGeneration === metadata.generation && counts.every((count) => count === wanted);
}

/** Whether a shortage of pods is a fault, and not part of a start or a rollout. */
function shouldBeReady(live: Deployment | StatefulSet, cp: ControlPlane): boolean {
  if (live.status?.observedGeneration !== live.metadata.generation || !isAwake(cp.hcp)) return false;
  if (live.kind === 'Deployment') {
    const reason = findCondition(live as Deployment, 'Progressing')?.reason;
    return reason === 'NewReplicaSetAvailable' || reason === 'ProgressDeadlineExceeded';
  }
  // A rollout stops old pods and starts new ones. While it waits for a member that is down, it does neither.
  const isStarting = ({ metadata, stuckReason }: PodSummary): boolean =>
    !stuckReason && Date.now() - Date.parse(metadata.creationTimestamp ?? '') < START_MS;
  const pods = livePods(cp, live.metadata.name);
  const { replicas = 0, updatedReplicas = 0, readyReplicas = 0 } = live.status ?? {};
  const isStopping = pods.some(({ metadata }) => metadata.deletionTimestamp) || readyReplicas === replicas;
  return hasRunBefore(cp) && !pods.some(isStarting) && !(updatedReplicas < replicas && isStopping);
}

export function hasRunBefore({ hcp }: ControlPlane): boolean {
  return hcp.status?.version?.history?.some(({ state }) => state === 'Completed') ?? false;
}
