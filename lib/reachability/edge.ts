import { HTTPS_PORT, INGRESS_SHARD_NAMESPACE, SHARED_INGRESS } from '../api/backends';
import { type Claim, claimOf, isOfHyperShift, sharedIngressNamespace } from './claims';
import { awsEdge } from './clouds/aws';
import { azureEdge } from './clouds/azure';
import { gcpEdge } from './clouds/gcp';
import { dnsName } from './clouds/private-link';
import { SharedMaps } from './haproxy/shared-maps';
import { standardSharedIngress } from './haproxy/workload';
import { ManagementIngress } from './kubernetes/ingress';
import { operatorPods, workloadPods } from './kubernetes/pods';
import { serviceDoors } from './kubernetes/service-doors';
import { enterPod } from './kubernetes/services';
import { swiftDoors } from './kubernetes/swift';
import type { CloudEdge, DnsRecord, Door, Management, Pod, PrivateZone } from './model';
import { annotationsOf, groupBy, type Reference, type Resource, Resources, text } from './resources';

const CLOUDS = [awsEdge, azureEdge, gcpEdge];
export const CLOUD_STACK = /^hypershift-constructs:(aws|azure|gcp):HostedClusterStack$/;
const EXTERNAL_DNS = 'external-dns.alpha.kubernetes.io';

function externalDnsRecords(resources: Resources, service: Resource): DnsRecord[] {
  const annotations = annotationsOf(service);
  const split = (key: string): string[] => annotations[`${EXTERNAL_DNS}/${key}`]?.split(/[\s,]+/).filter(Boolean) ?? [];
  const type = text(service.value, 'spec.type');
  const own = type === 'ExternalName' ? resources.reference(service, 'spec.externalName') : { from: [service] };
  const forced = split('target').map((value): Reference => ({ value, from: [] }));
  const targets = forced.length > 0 ? forced : type === 'ExternalName' || type === 'LoadBalancer' ? [own] : [];
  return targets.length > 0
    ? split('hostname').map((name) => ({ resource: service, name: dnsName(name), targets }))
    : [];
}

/** Everything in the output that a connection may meet. */
export class Edge implements Management {
  readonly resources: Resources;
  readonly clusters: readonly Claim[];
  readonly ingress: ManagementIngress;
  readonly doors: readonly Door[];
  readonly zones: readonly PrivateZone[];
  /** By name. */
  readonly records: ReadonlyMap<string, readonly DnsRecord[]>;
  /** One of this library's Pulumi stacks is in the output, so what the cloud side lacks is missing, not elsewhere. */
  readonly hasCloudSide: boolean;
  private readonly byNamespace: ReadonlyMap<string, Claim>;
  private readonly pods: ReadonlyMap<string, readonly Pod[]>;
  private readonly clouds: readonly CloudEdge[];
  private readonly doorIndex: ReadonlyMap<string, readonly Door[]>;

  constructor(all: readonly Resource[]) {
    const resources = (this.resources = new Resources(all));
    const claims = resources.all('HostedCluster').filter(isOfHyperShift).map(claimOf);
    this.byNamespace = new Map(claims.map((cluster) => [cluster.controlPlaneNamespace, cluster]));
    this.clusters = [...this.byNamespace.values()];
    this.ingress = new ManagementIngress(this);
    const sharedMaps = new SharedMaps(resources);
    const pods = [...this.clusters.flatMap(operatorPods), ...workloadPods(this, sharedMaps), ...this.ingress.pods];
    this.pods = groupBy(pods, ({ namespace }) => [namespace]);

    const inCluster = [...serviceDoors(this), ...this.ingress.doors];
    this.clouds = CLOUDS.map((edgeOf) => edgeOf(this, inCluster));
    this.doors = [
      ...inCluster,
      ...this.clouds.flatMap(({ doors }) => doors),
      ...this.clusters.flatMap((cluster) => [
        ...swiftDoors(this, cluster),
        ...this.sharedElsewhere(cluster, sharedMaps),
      ]),
    ];
    this.doorIndex = groupBy(this.doors, ({ namespaces = ['*'], addresses, origins }) => [
      ...new Set(namespaces.map((namespace) => `in ${namespace}`)),
      ...addresses.map((address) => `at ${dnsName(address)}`),
      ...origins.map(originKey),
    ]);
    this.zones = this.clouds.flatMap(({ zones }) => zones);
    const published = resources.all('Service').flatMap((service) => externalDnsRecords(resources, service));
    this.records = groupBy([...published, ...this.clouds.flatMap(({ records }) => records)], ({ name }) => [name]);
    this.hasCloudSide = all.some(({ type }) => CLOUD_STACK.test(type));
  }

  clusterIn(namespace = ''): Claim | undefined {
    return this.byNamespace.get(namespace);
  }

  podsIn(namespace: string): readonly Pod[] {
    return this.pods.get(namespace) ?? [];
  }

  guestNetwork(cluster: Claim): string | undefined {
    return this.clouds.map((cloud) => cloud.guestNetwork(cluster)).find(Boolean);
  }

  doorsAt({ value, from }: Reference): Door[] {
    const keys = value === undefined ? from.map(originKey) : [`at ${dnsName(value)}`];
    return [...new Set(keys.flatMap((key) => this.doorIndex.get(key) ?? []))];
  }

  /** The doors that may lead to a cluster, its own first. */
  doorsNear(cluster: Claim): Door[] {
    const { controlPlaneNamespace: own } = cluster;
    const into = (namespace: string): readonly Door[] => this.doorIndex.get(`in ${namespace}`) ?? [];
    const has = (kind: string): boolean => this.resources.all(kind, own).length > 0;
    const usesIngress = has('Route') || (cluster.ingressDomain !== undefined && !has('Deployment'));
    const shards = usesIngress ? into(INGRESS_SHARD_NAMESPACE) : [];
    return [
      ...into(own),
      ...(has('Deployment') && !has('SharedIngressMember') ? [] : into(sharedIngressNamespace(cluster))),
      ...shards.toSorted((a, b) => Number(b.resource?.name.endsWith(own)) - Number(a.resource?.name.endsWith(own))),
      ...into('*').filter((door) => usesIngress || door !== this.ingress.defaultDoor),
    ];
  }

  /** The shared ingress belongs to the management cluster, whose output may be apart from a member's. */
  private sharedElsewhere(cluster: Claim, sharedMaps: SharedMaps): Door[] {
    const [member] = this.resources.all('SharedIngressMember', cluster.controlPlaneNamespace);
    if (!member || this.resources.inNamespace(sharedIngressNamespace(cluster)).length > 0) return [];
    const pod = standardSharedIngress(this, sharedMaps, member);
    const address = this.resources.reference(cluster.resource, 'spec.publishing.addresses.sharedIngress');
    const place = { stage: 'loadBalancer', resource: member } as const;
    const door: Door = {
      resource: member,
      facing: 'public',
      namespaces: [cluster.controlPlaneNamespace],
      ports: [HTTPS_PORT],
      addresses: address.value ? [address.value] : [],
      origins: address.from,
      enter: (walk) => {
        walk.doubt('absent', place, "the shared ingress is not in the output: add the management cluster's");
        enterPod(this, walk, pod, SHARED_INGRESS.containerPort, place);
      },
    };
    return [door];
  }
}

const originKey = ({ type, namespace, name, urn }: Resource): string => `from ${urn ?? `${type} ${namespace}/${name}`}`;
