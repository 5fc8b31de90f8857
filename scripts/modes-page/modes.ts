/** One way to publish a cluster, with the smallest declaration that selects it. */
export interface Mode {
  readonly id: string;
  readonly title: string;
  /** When to choose it. */
  readonly summary: string;
  readonly spec: object;
}

const DNS = { externalDnsDomain: 'hcp.example.com' };
const OPENSHIFT = { managementIngress: { domain: 'apps.mgmt.example.com' } };
const GUARDED_OPENSHIFT = { managementIngress: { ...OPENSHIFT.managementIngress, excludesPrivateRoutes: true } };
const NODE_PORTS = { nodePortAddress: '192.0.2.10' };

const aws = (endpointAccess: string): object => ({ type: 'AWS', aws: { endpointAccess } });
const azure = (topology: string): object => ({ type: 'Azure', azure: { topology } });
const gcp = (endpointAccess: string): object => ({ type: 'GCP', gcp: { endpointAccess } });
const KUBEVIRT = { type: 'KubeVirt' };
const AGENT = { type: 'Agent', agent: { agentNamespace: 'agents' } };
const MANAGED_AZURE = {
  type: 'Azure',
  azure: { azureAuthenticationConfig: { azureAuthenticationConfigType: 'ManagedIdentities' } },
};

const API_BY_LOAD_BALANCER = Object.entries({
  APIServer: 'LoadBalancer',
  OAuthServer: 'Route',
  Konnectivity: 'Route',
  Ignition: 'Route',
}).map(([service, type]) => ({ service, servicePublishingStrategy: { type } }));

export const MODES: readonly Mode[] = [
  {
    id: 'aws-public-dns',
    title: 'AWS, Public, with DNS',
    summary: 'One load balancer serves all four services by name. The management cluster need not be OpenShift.',
    spec: { platform: aws('Public'), publishing: DNS },
  },
  {
    id: 'aws-public-nodns',
    title: 'AWS, Public, without DNS',
    summary: "For when you have no zone: the API has a load balancer's name, and the rest use OpenShift's wildcard.",
    spec: { platform: aws('Public'), publishing: OPENSHIFT },
  },
  {
    id: 'aws-publicandprivate-dns',
    title: 'AWS, PublicAndPrivate, with DNS',
    summary: 'People connect from the internet, and workers never leave AWS.',
    spec: { platform: aws('PublicAndPrivate'), publishing: DNS },
  },
  {
    id: 'aws-publicandprivate-nodns',
    title: 'AWS, PublicAndPrivate, without DNS',
    summary: 'The same split with no public zone. Workers reach the API through the router, on port 443.',
    spec: { platform: aws('PublicAndPrivate'), publishing: OPENSHIFT },
  },
  {
    id: 'aws-private',
    title: 'AWS, Private',
    summary: 'Nothing is public. People connect from the guest VPC, or from a network that is joined to it.',
    spec: { platform: aws('Private') },
  },
  {
    id: 'azure-managed',
    title: 'Managed Azure',
    summary: 'All clusters share one public address. Swift puts each router into its guest network.',
    spec: { platform: MANAGED_AZURE, publishing: DNS },
  },
  {
    id: 'azure-selfmanaged-public',
    title: 'Self-managed Azure, Public',
    summary: "OpenShift's router serves everything, so the cluster has no load balancer of its own.",
    spec: { platform: azure('Public'), publishing: { ...DNS, ...OPENSHIFT } },
  },
  {
    id: 'azure-selfmanaged-publicandprivate',
    title: 'Self-managed Azure, PublicAndPrivate',
    summary: "People use the default router. Workers use an ingress shard that serves only this cluster's Routes.",
    spec: { platform: azure('PublicAndPrivate'), publishing: { ...DNS, ...GUARDED_OPENSHIFT } },
  },
  {
    id: 'azure-selfmanaged-private',
    title: 'Self-managed Azure, Private',
    summary: 'Everyone uses the shard. The public names resolve to the private endpoint.',
    spec: { platform: azure('Private'), publishing: { ...DNS, ...GUARDED_OPENSHIFT } },
  },
  {
    id: 'gcp-publicandprivate',
    title: 'GCP, PublicAndPrivate',
    summary: 'Workers use Private Service Connect. Unlike on other clouds, all four services also have a public name.',
    spec: { platform: gcp('PublicAndPrivate'), publishing: DNS },
  },
  {
    id: 'gcp-private',
    title: 'GCP, Private',
    summary: 'The default on GCP. It needs no public zone.',
    spec: { platform: gcp('Private') },
  },
  {
    id: 'kubevirt-ingress-dns',
    title: 'KubeVirt, with DNS',
    summary: 'One load balancer address for each cluster, whatever the management cluster is.',
    spec: { platform: KUBEVIRT, publishing: DNS },
  },
  {
    id: 'kubevirt-ingress-nodns',
    title: 'KubeVirt, without DNS',
    summary: 'The default on KubeVirt. It needs OpenShift, and something that gives Services an address.',
    spec: { platform: KUBEVIRT, publishing: OPENSHIFT },
  },
  {
    id: 'kubevirt-nodeport',
    title: 'KubeVirt, node ports',
    summary: 'For trials: it needs no load balancer and no DNS, and depends on one address.',
    spec: { platform: KUBEVIRT, publishing: NODE_PORTS },
  },
  {
    id: 'agent-nodeport',
    title: 'Agent, node ports',
    summary: 'The default on bare metal. Give an address that can move between nodes.',
    spec: { platform: AGENT, publishing: NODE_PORTS },
  },
  {
    id: 'agent-loadbalancer',
    title: 'Agent, load balancer',
    summary: 'For production on bare metal, with MetalLB or the like on the management cluster.',
    spec: { platform: AGENT, publishing: OPENSHIFT, services: API_BY_LOAD_BALANCER },
  },
  {
    id: 'agent-route',
    title: 'Agent, Routes',
    summary: "Needs no further address: OpenShift's router serves the API too.",
    spec: { platform: AGENT, publishing: { ...DNS, ...OPENSHIFT } },
  },
];
