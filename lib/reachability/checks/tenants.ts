import { INGRESS_SHARD_NAMESPACE } from '../../api/backends';
import { isLocalHostname } from '../../api/hostnames';
import type { Claim } from '../claims';
import type { Edge } from '../edge';
import { withEveryName } from '../explore';
import type { Findings } from '../findings';
import { TENANT_NAMESPACE } from '../kubernetes/network-policy';
import { enterPod } from '../kubernetes/services';
import type { Pod } from '../model';
import { Walk } from '../walk';
import type { Promised } from './exposure';

const TENANT: Pod = {
  namespace: TENANT_NAMESPACE,
  labels: {},
  ports: new Map(),
  listening: () => [],
  serve: () => undefined,
};

function connectTo(edge: Edge, pod: Pod, port: number): (walk: Walk) => void {
  return (walk) => {
    walk.sender = TENANT;
    enterPod(edge, walk, pod, port, { stage: 'pod' });
  };
}

function judge(findings: Findings, cluster: Claim, walk: Walk): void {
  const { arrival, steps, client } = walk;
  const service = cluster.services.find((each) => each.service === arrival?.service);
  const proxy = steps.findIndex(({ stage }) => stage === 'router' || stage === 'ingress');
  const place = (proxy === 0 ? undefined : steps.find(({ stage }) => stage === 'networkPolicy')) ?? { stage: 'networkPolicy' };
  const report = (code: 'open-to-tenants' | 'tenants-reach-listener', message: string): void =>
    findings.add(code, cluster, place, message, arrival?.service);
  if (proxy < 0) {
    if (service?.isDirect) return;
    report('open-to-tenants', `${'resource' in place ? 'it lets' : 'no NetworkPolicy selects the pods, which lets'} every other namespace connect straight to them`);
  } else if (isLocalHostname(client.name ?? '') || !service?.internet) {
    if (steps[proxy]?.stage === 'ingress')
      report('tenants-reach-listener', `pods of other namespaces can connect to the private ingress shard: add a NetworkPolicy to ${INGRESS_SHARD_NAMESPACE}`);
    else if (cluster.podCIDRs.length > 0) report('open-to-tenants', "pods of other namespaces can connect to the router's private listener, despite podCIDRs");
    else report('tenants-reach-listener', "pods of other namespaces can connect to the router's private listener: set the management cluster's podCIDRs");
  }
}

/** Connects from a pod of another namespace to each of a cluster's pods. Gives the walks that arrive, shortest first. */
export function fromAnotherTenant(edge: Edge, findings: Findings, cluster: Claim, promised: Promised): Walk[] {
  const shards = promised.private.flatMap(({ sender }) => (sender?.namespace === INGRESS_SHARD_NAMESPACE ? sender : []));
  const names = promised.private.flatMap(({ client }) => client.name ?? []);
  const own = edge.podsIn(cluster.controlPlaneNamespace).flatMap((pod) =>
    (pod.listening() ?? [...pod.ports.keys()]).flatMap((port) =>
      pod.destinations
        ? Walk.every({ from: 'tenant' }, connectTo(edge, pod, port))
        : withEveryName({ from: 'tenant' }, names, connectTo(edge, pod, port)),
    ),
  );
  const shared = [...new Set(shards)].flatMap((pod) =>
    names.flatMap((name) => [...pod.ports.keys()].flatMap((port) => Walk.every({ from: 'tenant', name }, connectTo(edge, pod, port)))),
  );
  const arrivals = [...own, ...shared].filter(({ arrival }) => arrival?.cluster === cluster);
  for (const walk of arrivals) {
    for (const doubt of walk.doubts) findings.addObstacle(cluster, doubt);
    if (walk.doubts.length === 0) judge(findings, cluster, walk);
  }
  return arrivals.toSorted((a, b) => a.steps.length - b.steps.length);
}
