import { GATE_CHANGES, gatesOf } from '../../api/feature-gate-releases';
import { DEFAULT_RELEASE } from '../../api/releases';
import { nearMiss } from '../../util/near-miss';
import type { ClusterRule } from './rule';

const PATH = ['spec', 'configuration', 'featureGate'];

function gateError(name: string, version: string): string | undefined {
  const gates = gatesOf(version);
  const state = gates?.get(name);
  if (!gates || state === 'open') return undefined;
  if (state === 'locked') return `${name} is locked to its default in Kubernetes ${version}: remove it`;
  if (state === 'removed') return `${name} has been removed by Kubernetes ${version}: remove it`;
  const later = Object.keys(GATE_CHANGES).find((minor) => gatesOf(`1.${minor}`)?.has(name));
  if (later) return `${name} is not in Kubernetes ${version}: remove it, or set release to 1.${later} or later`;
  const meant = nearMiss(name, [...gates.keys()]);
  return `${name} is not a feature gate of Kubernetes ${version}: ${meant ? `did you mean ${meant}?` : 'remove it'}`;
}

export const FEATURE_GATE_RULES: readonly ClusterRule[] = [
  {
    code: 'feature-set',
    summary:
      'The built-in operator takes feature gates one by one, and the upstream operator only with CustomNoUpgrade.',
    reads: ['configuration'],
    *check({ spec, operator, mayBeRunning }) {
      const { featureSet, customNoUpgrade } = spec.configuration?.featureGate ?? {};
      const path = [...PATH, 'featureSet'];
      if (featureSet === 'CustomNoUpgrade') return;
      if (operator === 'BuiltIn' && featureSet)
        yield { path, message: `${featureSet} is a set of OpenShift's: use CustomNoUpgrade, and list the gates` };
      if (operator === 'Upstream' && customNoUpgrade && !mayBeRunning)
        yield { path, message: 'customNoUpgrade has no effect: set featureSet to CustomNoUpgrade', warnsOnly: true };
    },
  },
  {
    code: 'feature-gate',
    summary: "Each feature gate is listed once, and can be set in the cluster's release.",
    reads: ['configuration', 'release'],
    *check({ spec, operator }) {
      if (operator === 'Upstream') return;
      const { enabled = [], disabled = [] } = spec.configuration?.featureGate?.customNoUpgrade ?? {};
      for (const [list, names] of Object.entries({ enabled, disabled })) {
        for (const [index, name] of names.entries()) {
          const message =
            list === 'disabled' && enabled.includes(name)
              ? `${name} is both enabled and disabled: remove one`
              : gateError(name, spec.release?.version ?? DEFAULT_RELEASE);
          if (message) yield { path: [...PATH, 'customNoUpgrade', list, index], message };
        }
      }
    },
  },
];
