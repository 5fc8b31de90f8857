import { INGRESS_SHARD_NAMESPACE } from '../../api/backends';
import { isLocalHostname } from '../../api/hostnames';
import type { Claim } from '../claims';
import type { Edge } from '../edge';
import { withEveryName } from '../explore';
import type { Code, Findings } from '../findings';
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

/** What is wrong with a tenant's arrival, if anything is. */
function objection(cluster: Claim, { arrival, steps, client }: Walk): [Code, string] | undefined {
  const service = cluster.services.find((each) => each.service === arrival?.service);
  const proxy = steps.find(({ stage }) => stage === 'router' || stage === 'ingress');
  if (!proxy) {
    const cause = steps[0]?.stage === 'networkPolicy' ? 'it lets' : 'no NetworkPolicy selects them, which lets';
    return service?.isDirect
      ? undefined
      : ['open-to-tenants', `${cause} other namespaces connect straight to the control plane's pods`];
  }
  const isPrivate = isLocalHostname(client.name ?? '') || !service?.internet;
  const intrusion = `pods of other namespaces can connect to the ${proxy.stage === 'router' ? "router's private listener" : 'private ingress shard'}`;
  if (isPrivate && proxy.stage === 'router' && cluster.podCIDRs.length > 0)
    return ['open-to-tenants', `${intrusion}, despite podCIDRs`];
  if (service?.internet && cluster.allowedBlocks.length === 0) return undefined;
  if (!isPrivate)
    return [
      'tenants-reach-listener',
      "pods of other namespaces can connect to the router's public listener, past allowedCIDRBlocks",
    ];
  const cure =
    proxy.stage === 'router'
      ? "set the management cluster's podCIDRs, or spec.publishing.managementPodCIDRs"
      : `add a NetworkPolicy to ${INGRESS_SHARD_NAMESPACE}`;
  return ['tenants-reach-listener', `${intrusion}: ${cure}`];
}

/** Connects from a pod of another namespace to each of a cluster's pods. Gives the walks that arrive, shortest first. */
export function fromAnotherTenant(edge: Edge, findings: Findings, cluster: Claim, promised: Promised): Walk[] {
  const shards = promised.private.flatMap(({ sender }) =>
    sender?.namespace === INGRESS_SHARD_NAMESPACE ? sender : [],
  );
  const names = promised.private.flatMap(({ client }) => client.name ?? []);
  const own = edge
    .podsIn(cluster.controlPlaneNamespace)
    .flatMap((pod) =>
      (pod.listening() ?? [...pod.ports.keys()]).flatMap((port) =>
        pod.destinations
          ? Walk.every({ from: 'tenant', cluster }, connectTo(edge, pod, port))
          : withEveryName({ from: 'tenant', cluster }, names, connectTo(edge, pod, port)),
      ),
    );
  const shared = [...new Set(shards)].flatMap((pod) =>
    names.flatMap((name) =>
      [...pod.ports.keys()].flatMap((port) =>
        Walk.every({ from: 'tenant', cluster, name }, connectTo(edge, pod, port)),
      ),
    ),
  );
  for (const { stop } of own) if (stop?.kind === 'unclear') findings.addObstacle(cluster, stop);
  const arrivals = [...own, ...shared].filter(({ arrival }) => arrival?.cluster === cluster);
  for (const walk of arrivals) {
    for (const doubt of walk.doubts) findings.addObstacle(cluster, doubt);
    const [code, message] = (walk.doubts.length === 0 && objection(cluster, walk)) || [];
    const place = walk.steps[0]?.stage === 'networkPolicy' ? walk.steps[0] : ({ stage: 'networkPolicy' } as const);
    if (code && message) findings.add(code, cluster, place, message, { service: walk.arrival?.service ?? '' });
  }
  return arrivals.toSorted((a, b) => a.steps.length - b.steps.length);
}
