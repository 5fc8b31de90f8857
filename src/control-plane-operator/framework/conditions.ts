import { condition, isTrue } from '../../runtime';
import { kubernetesOf } from './components';
import type { ReconcileContext } from './context';
import type { Findings } from './findings';

const HISTORY_LIMIT = 20;

const join = (messages: Iterable<string>): string => [...messages].join('; ');

/** Sums a pass up in Progressing and Degraded. */
export function reportFindings(cp: ReconcileContext, { waiting, failures, outages }: Findings): void {
  cp.setCondition(condition('Progressing', waiting.size > 0, waiting.size > 0 ? 'Waiting' : undefined, join(waiting)));
  const faults = [...failures, ...outages];
  const reason = failures.size > 0 ? 'ReconciliationError' : 'UnavailableReplicas';
  cp.setCondition(condition('Degraded', faults.length > 0, faults.length > 0 ? reason : undefined, join(faults)));
  cp.status.observedGeneration = cp.hcp.metadata.generation;
}

/** The HyperShift operator waits for this before it gives its image to more clusters. */
export function recordImage(cp: ReconcileContext, hasSeenGuest: boolean): void {
  const isSettled = hasSeenGuest && isTrue(cp, 'Available') && !isTrue(cp, 'Progressing') && !isTrue(cp, 'Degraded');
  if (isSettled && cp.features.every((feature) => feature.hasRolledOutImage?.(cp) ?? true))
    cp.status.operatorImage = cp.image;
}

/** Newest first, as upstream has it. */
export function recordVersion(cp: ReconcileContext): void {
  const { status, version, components } = cp;
  const now = new Date().toISOString().replace(/\.\d+Z$/, 'Z');
  const history = status.version?.history ?? [];
  const isNew = history[0]?.version !== version;
  const started = { version, state: 'Partial' as const, startedTime: now };
  const [latest = started, ...earlier] = isNew ? [started, ...history] : history;
  const states = kubernetesOf(cp).map((name) => components.get(name));
  const completes =
    latest.state === 'Partial' && states.every((state) => state?.available && state.updated && state.ready);
  const entry = completes ? { ...latest, state: 'Completed' as const, completionTime: now } : latest;
  status.version = { desired: { version }, history: [entry, ...earlier].slice(0, HISTORY_LIMIT) };
}
