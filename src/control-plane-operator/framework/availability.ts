import type { Endpoint } from '../../../lib/publishing/plan-types';
import { ADMIN_KUBECONFIG, API_UNREACHABLE, ETCD_FULL, NOT_PUBLISHED } from '../../contracts/control-plane';
import { condition, findCondition, type Condition, type ConditionType } from '../../runtime';
import { API_SERVER, ETCD, hasRunBefore, kubernetesOf } from './components';
import type { ControlPlane, ReconcileContext } from './context';
import type { GuestSync } from './guest';
import { isServing, liveWorkload } from './rollout';

const ROUTER = 'router';

const REASONS = {
  hibernating: 'Hibernating',
  waiting: 'WaitingForAvailable',
  unpublished: NOT_PUBLISHED,
  unreachable: API_UNREACHABLE,
  full: ETCD_FULL,
};

const serves = (cp: ControlPlane, name: string): boolean => isServing(liveWorkload(cp, name), name === ETCD);

/** What is missing from the Service by which clients reach an endpoint of the API. */
function publishingError({ plan, services, namespace }: ControlPlane, endpoint: Endpoint): string | undefined {
  const balancer = plan.entryPoints[endpoint.entryPoint]?.loadBalancer;
  if (balancer?.owner === 'Service' && balancer.namespace === namespace) {
    const { spec, status } = services.get(balancer.serviceName) ?? {};
    const hasAddress = spec?.type === 'LoadBalancer' && Boolean(status?.loadBalancer?.ingress?.length);
    return hasAddress ? undefined : `The Service ${balancer.serviceName} has no load balancer address.`;
  }
  if (endpoint.entryPoint !== 'nodePort') return undefined;
  const ports = services.get(API_SERVER)?.spec?.ports ?? [];
  if (ports.some(({ nodePort }) => nodePort && nodePort === (endpoint.port ?? nodePort))) return undefined;
  return `The Service ${API_SERVER} lacks ${endpoint.port ? `the node port ${endpoint.port}` : 'a node port'}.`;
}

const unavailable = (reason: string, message: string): Condition => condition('Available', false, reason, message);

function probed(cp: ReconcileContext, { probe: { result }, edge }: GuestSync): Condition {
  if (result?.error) {
    const message = `The API does not answer through the Service ${API_SERVER}: ${result.error}`;
    return unavailable(REASONS.unreachable, message);
  }
  if (edge?.probe.result?.error) return unavailable(REASONS.unpublished, edge.probe.result.error);
  if (result && (!edge || edge.probe.result)) return condition('Available', true);
  // After a restart of this operator, the stored answer stands for the seconds until the probes have their own.
  const stored = findCondition(cp.hcp, 'Available');
  if (stored?.status === 'True' || stored?.reason === REASONS.unpublished) return stored;
  return unavailable(REASONS.waiting, 'Waiting for an answer from the API.');
}

function availability(cp: ReconcileContext, guest: GuestSync): Condition {
  if (cp.spec.hibernate && !serves(cp, API_SERVER))
    return unavailable(
      REASONS.hibernating,
      cp.hcp.spec.hibernate ? 'spec.hibernate is set.' : 'It is waking from sleep.',
    );
  // Once it has run, a cluster is available while its API is.
  const missing = (hasRunBefore(cp) ? [ETCD, API_SERVER] : kubernetesOf(cp)).filter((name) => !serves(cp, name));
  if (!cp.secrets.get(ADMIN_KUBECONFIG)) missing.push('the kubeconfig');
  if (cp.plan.router && !serves(cp, ROUTER)) missing.push('the router');
  if (missing.length > 0) return unavailable(REASONS.waiting, `Waiting for ${missing.join(', ')}.`);

  const errors = cp.plan.services.APIServer?.endpoints.flatMap((endpoint) => publishingError(cp, endpoint) ?? []);
  if (errors?.[0]) return unavailable(REASONS.unpublished, errors[0]);
  const space = findCondition(cp, 'EtcdHasSpace');
  if (space?.reason === ETCD_FULL) return unavailable(REASONS.full, space.message);
  return probed(cp, guest);
}

/** Sets Available and its parts from live objects and the probes alone, so it also works while the cluster is paused. */
export function reportAvailability(cp: ReconcileContext, guest: GuestSync): void {
  const part = (type: ConditionType, name: string, reason: string): Condition =>
    serves(cp, name) ? condition(type, true) : condition(type, false, reason, `${name} is not serving.`);
  cp.setCondition(part('EtcdAvailable', ETCD, 'EtcdWaitingForQuorum'));
  cp.setCondition(part('KubeAPIServerAvailable', API_SERVER, REASONS.waiting));
  guest.probe.notePods(serves(cp, API_SERVER));
  if (guest.edge) guest.edge.check.published = cp;
  guest.edge?.probe.notePods(serves(cp, API_SERVER) && (!cp.plan.router || serves(cp, ROUTER)));
  const drafted = findCondition(cp, 'Available');
  const isSetByFeature = drafted?.status === 'False' && !Object.values(REASONS).includes(drafted.reason);
  cp.setCondition(isSetByFeature ? drafted : availability(cp, guest));
}
