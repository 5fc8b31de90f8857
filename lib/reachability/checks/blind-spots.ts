import { CLAIM_FIELDS, type Claim } from '../claims';
import type { Edge } from '../edge';
import type { Findings } from '../findings';
import { isOnHost } from '../kubernetes/pods';
import { at, isManifest, type Resource, text, UNKNOWN } from '../resources';

/** Kinds that can open or close a path, and are not followed. */
const UNFOLLOWED_KINDS =
  /^(Ingress|Gateway|(HTTP|GRPC|TCP|TLS)Route|IngressRoute(TCP)?|HTTPProxy|VirtualService|AuthorizationPolicy|Endpoints|EndpointSlice|ServiceExport|\w+NetworkPolicy|\w+Patch)$/;

const READ_KINDS = ['Service', 'NetworkPolicy', 'Route', 'Deployment', 'SharedIngressMember', 'TargetGroupBinding'];

/** The fields of these that a preview may leave open: they are followed by their sources. */
const OPEN_FIELDS = ['loadBalancerIP', 'externalName', 'targetGroupARN', 'networking', 'template'];

const holdsUnknown = (value: unknown): boolean => JSON.stringify(value ?? null).includes(UNKNOWN);

function blindSpot(resource: Resource): string | undefined {
  const { type, value } = resource;
  const isForeignPolicy = type === 'NetworkPolicy' && !text(value, 'apiVersion')?.startsWith('networking.k8s.io/');
  if (UNFOLLOWED_KINDS.test(type) || isForeignPolicy) return 'its kind can open or close a path, and is not followed';
  if (isOnHost(resource)) return "its pods use a node's own ports, which are not followed";
  if (!READ_KINDS.includes(type)) return undefined;
  const decisive = Object.entries(value.spec ?? {}).filter(([field]) => !OPEN_FIELDS.includes(field));
  return value.spec === UNKNOWN || holdsUnknown(decisive) ? 'part of its spec is secret, or not known yet' : undefined;
}

/** Whether enough of the HostedCluster is known to tell what it promises. */
export function isReadable({ resource, services }: Claim): boolean {
  const names = services.map(({ externalUser }) => (externalUser?.by === 'name' ? externalUser.name : ''));
  const { spec } = resource.value;
  return (
    spec !== UNKNOWN &&
    at(spec, 'services') !== UNKNOWN &&
    !holdsUnknown([names, CLAIM_FIELDS.map((path) => at(spec, path))])
  );
}

/** Reports what is in the output and may matter, but that no walk would meet. */
export function reportBlindSpots(edge: Edge, findings: Findings): void {
  const clusterWide = edge.resources.every.filter(
    (each) => isManifest(each) && !each.namespace && /NetworkPolicy$/.test(each.type),
  );
  const inControlPlanes = edge.clusters.flatMap((cluster) => edge.resources.inNamespace(cluster.controlPlaneNamespace));
  for (const resource of [...clusterWide, ...inControlPlanes]) {
    const message = blindSpot(resource);
    if (message) findings.add('not-understood', edge.clusterIn(resource.namespace), { resource }, message);
  }
}
