import type { ApiObject } from 'cdk8s';
import type { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { SHARED_INGRESS } from '../api/backends';
import type { PlannedService, PublishingPlan } from '../publishing/plan-types';
import { addIngressPolicy, type IngressPolicyProps, type IngressRule } from './network-policy';

const namespacesWith = (label: string, value: string): k8s.NetworkPolicyPeer => ({
  namespaceSelector: { matchLabels: { [label]: value } },
});

const OPENSHIFT_POLICY_GROUP = 'network.openshift.io/policy-group';

// The second peer is for routers on the host network, as on bare metal.
const OPENSHIFT_ROUTERS = [
  namespacesWith(OPENSHIFT_POLICY_GROUP, 'ingress'),
  namespacesWith('policy-group.network.openshift.io/host-network', ''),
];

/** Who, beyond its own namespace, may reach a service's pods. */
function serviceRules(
  { endpoints, backend }: PlannedService,
  plan: PublishingPlan,
  sharedIngressNamespace: string,
): IngressRule[] {
  const port = backend.containerPort;
  const proxies = new Set(endpoints.map(({ entryPoint }) => plan.entryPoints[entryPoint]?.proxy));
  if (proxies.has(undefined)) return [{ port }];
  const sharedIngress = {
    ...namespacesWith('kubernetes.io/metadata.name', sharedIngressNamespace),
    podSelector: { matchLabels: SHARED_INGRESS.podLabels },
  };
  const from = [
    ...(proxies.has('ManagementIngress') ? OPENSHIFT_ROUTERS : []),
    ...(proxies.has('SharedIngress') ? [sharedIngress] : []),
  ];
  return from.length > 0 ? [{ port, from }] : [];
}

/** Closes the control plane namespace, then opens each service to just what the plan puts in front of it. */
export function addEdgePolicies(
  scope: Construct,
  plan: PublishingPlan,
  sharedIngressNamespace: string,
): Record<string, ApiObject> {
  const policies: Omit<IngressPolicyProps, 'namespace'>[] = [
    { name: 'same-namespace', rules: [{ from: [{ podSelector: {} }] }] },
    { name: 'monitoring', rules: [{ port: 'metrics', from: [namespacesWith(OPENSHIFT_POLICY_GROUP, 'monitoring')] }] },
    ...Object.values(plan.services).map((service) => ({
      name: service.backend.serviceName,
      podLabels: service.backend.podLabels,
      rules: serviceRules(service, plan, sharedIngressNamespace),
    })),
  ];
  const namespace = plan.controlPlaneNamespace;
  const needed = policies.filter(({ rules }) => rules.length > 0);
  return Object.fromEntries(
    needed.map((policy) => [policy.name, addIngressPolicy(scope, `Policy-${policy.name}`, { ...policy, namespace })]),
  );
}
