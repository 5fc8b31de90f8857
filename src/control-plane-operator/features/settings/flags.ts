import { declaredGates } from '../../../../lib/api/feature-gate-releases';
import type { Feature, Flags } from '../../framework';

const KUBERNETES = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] as const;

const pairs = (values: Readonly<Record<string, boolean>> = {}): string | undefined =>
  Object.entries(values)
    .map((pair) => pair.join('='))
    .join(',') || undefined;

/** The settings that are plain flags of Kubernetes' programs. */
export const componentFlags = (): Feature => ({
  name: 'flags',

  apiServer({ spec }) {
    const { runtimeConfig, requests } = spec.configuration?.apiServer ?? {};
    const flags = {
      'runtime-config': pairs(runtimeConfig),
      'max-requests-inflight': requests?.maxInflight,
      'max-mutating-requests-inflight': requests?.maxMutatingInflight,
      'request-timeout': requests?.timeout,
    };
    return { flags };
  },

  flags(component, { spec }): Flags {
    const name = KUBERNETES.find((each) => each === component);
    return name ? { 'feature-gates': pairs(declaredGates(spec)), ...spec.configuration?.extraArgs?.[name] } : {};
  },
});
