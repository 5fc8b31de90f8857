import type { MockCloud, RecordedResource } from './pulumi';
import {
  addressIn,
  balancedServiceState,
  digest,
  frontendName,
  isBalancedService,
  serviceAddress,
} from './pulumi-services';

/** The project behind each provider that tests use. */
export const projectOf = (provider = 'default') => `${provider}-project`;

export const numberOf = (text: string) => BigInt(`0x1${digest(text).slice(0, 17)}`).toString();

export const COMPUTE = 'https://www.googleapis.com/compute/v1/';

const COLLECTIONS = {
  Network: 'networks',
  Subnetwork: 'subnetworks',
  Firewall: 'firewalls',
  Router: 'routers',
  RouterNat: 'nats',
  Address: 'addresses',
  ForwardingRule: 'forwardingRules',
  ServiceAttachment: 'serviceAttachments',
  ManagedZone: 'managedZones',
  Bucket: 'buckets',
};

export const isInternalOnGcp = ({ inputs }: RecordedResource) =>
  inputs.metadata.annotations?.['networking.gke.io/load-balancer-type'] === 'Internal';

function legal(name: string, minLength: number, maxLength: number) {
  if (/^[a-z][-a-z0-9]*[a-z0-9]$/.test(name) && name.length >= minLength && name.length <= maxLength) return name;
  throw new Error(`"${name}" is not a legal name of ${minLength} to ${maxLength} characters`);
}

function create(resource: RecordedResource, made: RecordedResource[]) {
  const { inputs, urn } = resource;
  const kind = resource.type.split(':')[2] ?? '';
  const project = inputs.project ?? projectOf(resource.provider);
  const automatic = `${resource.name}-${digest(urn).slice(0, 7)}`;
  if (kind === 'Account') {
    const accountId = legal(automatic, 6, 30);
    const email = `${accountId}@${project}.iam.gserviceaccount.com`;
    const name = `projects/${project}/serviceAccounts/${email}`;
    return { id: name, name, accountId, email, member: `serviceAccount:${email}`, uniqueId: numberOf(urn) };
  }
  if (kind === 'WorkloadIdentityPool') {
    const id = legal(inputs.workloadIdentityPoolId, 4, 32);
    if (id.startsWith('gcp-')) throw new Error(`${id} has a reserved prefix`);
    return { name: `projects/${numberOf(project)}/locations/global/workloadIdentityPools/${id}` };
  }
  if (!COLLECTIONS[kind]) return {};

  const name = legal(inputs.name ?? automatic, 1, 63);
  const id = `projects/${project}/${inputs.region ? `regions/${inputs.region}` : 'global'}/${COLLECTIONS[kind]}/${name}`;
  const byKind = {
    Address: () => ({ address: addressIn(inputs.addressType === 'INTERNAL' ? '10.0' : '203.0', id) }),
    ForwardingRule: () => {
      const accepted = made.find((each) => each.id === inputs.target)?.inputs.consumerAcceptLists ?? [];
      return { pscConnectionStatus: accepted.some((each) => each.projectIdOrNum === project) ? 'ACCEPTED' : 'PENDING' };
    },
  };
  return { id, name, project, selfLink: COMPUTE + id, ...byKind[kind]?.() };
}

/** The Services' rules, after one that has the same address in another network. */
function forwardingRules({ project, region }, made: RecordedResource[]) {
  const link = (path: string) => `${COMPUTE}projects/${project}/${path}`;
  return made.filter(isBalancedService).flatMap((service) => {
    const rule = (name: string, network: string) => ({
      selfLink: link(`regions/${region}/forwardingRules/${name}`),
      ipAddress: serviceAddress(service),
      loadBalancingScheme: isInternalOnGcp(service) ? 'INTERNAL' : 'EXTERNAL',
      network: isInternalOnGcp(service) ? link(`global/networks/${network}`) : '',
    });
    return [rule('elsewhere', 'other-management'), rule(frontendName(service), 'management')];
  });
}

export const gcpCloud: MockCloud = {
  state(resource, made) {
    if (resource.type.startsWith('gcp:')) return create(resource, made);
    return isBalancedService(resource) ? balancedServiceState(resource, isInternalOnGcp(resource)) : undefined;
  },
  call: ({ token, inputs }, made) =>
    token.endsWith(':getForwardingRules') ? { rules: forwardingRules(inputs, made) } : undefined,
};
