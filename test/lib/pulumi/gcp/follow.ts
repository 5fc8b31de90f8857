import type { Recording } from '../../../support/pulumi';
import { COMPUTE, gcpCloud, isInternalOnGcp } from '../../../support/pulumi-gcp-cloud';
import { frontendName, isBalancedService } from '../../../support/pulumi-services';
import { belongsTo, type CloudUnderTest, covers, podsBehindService, serviceAt } from '../cloud-suites';

/** A private zone that the network sees answers for all names below it. */
function resolve(run: Recording, host: string, network?: string): string {
  const [zone] = run
    .all('ManagedZone', ({ inputs }) => inputs.privateVisibilityConfig.networks[0].networkUrl === COMPUTE + network)
    .filter(({ inputs }) => `.${host}.`.endsWith(`.${inputs.dnsName}`))
    .sort((a, b) => b.inputs.dnsName.length - a.inputs.dnsName.length);
  const zoneName = zone?.outputs.name ?? 'example-com';
  return run.one('RecordSet', ({ inputs }) => inputs.managedZone === zoneName && covers(inputs.name, `${host}.`)).inputs
    .rrdatas[0];
}

function follow(run: Recording, url: string, network?: string) {
  const target = resolve(run, new URL(url).hostname, network);
  const address = run.one('Address', ({ outputs }) => outputs.address === target);
  if (address.inputs.addressType === 'EXTERNAL') {
    const service = serviceAt(run, target);
    expect([service.inputs.spec.loadBalancerIP, isInternalOnGcp(service)]).toEqual([target, false]);
    return { via: 'internet', ...podsBehindService(run, service, url) };
  }

  const endpoint = run.one('ForwardingRule', ({ inputs }) => inputs.ipAddress === address.id).inputs;
  if (endpoint.network !== network) throw new Error(`${url} leads to another network`);
  expect(endpoint.loadBalancingScheme).toBe('');
  const attachment = run.one('ServiceAttachment', ({ id }) => id === endpoint.target).inputs;
  expect(attachment.connectionPreference).toBe('ACCEPT_MANUAL');
  expect(attachment.consumerAcceptLists.map((each) => each.projectIdOrNum)).toContain(endpoint.project);
  expect(run.one('Subnetwork', ({ id }) => id === attachment.natSubnets[0]).inputs).toMatchObject({
    purpose: 'PRIVATE_SERVICE_CONNECT',
    network: 'projects/management-project/global/networks/management',
  });

  const service = run.one(
    'Service',
    (each) => isBalancedService(each) && attachment.targetService.endsWith(`/${frontendName(each)}`),
  );
  const pinned = run.one('Address', ({ outputs }) => outputs.address === service.inputs.spec.loadBalancerIP);
  expect([isInternalOnGcp(service), pinned.inputs.subnetwork]).toEqual([
    true,
    'projects/management-project/regions/us-central1/subnetworks/nodes',
  ]);
  return { via: 'link', ...podsBehindService(run, service, url) };
}

export const gcp: CloudUnderTest = {
  cloud: gcpCloud,
  follow,
  guestNetwork: (run) => run.one('Network').id!,
  providerFor(resource) {
    if (resource.inputs.managedZone === 'example-com') return 'dns';
    return belongsTo(resource, 'HostedClusterStack') && !belongsTo(resource, 'PrivateLinkEndpoint')
      ? 'management'
      : 'guest';
  },
  takeNoTags: [
    ...['Network', 'Subnetwork', 'Firewall', 'Router', 'RouterNat', 'ServiceAttachment', 'RecordSet', 'BucketObject'],
    ...['Account', 'IAMMember', 'BucketIAMMember', 'WorkloadIdentityPool', 'WorkloadIdentityPoolProvider'],
  ],
  privatePath: [['RecordSet'], 'ForwardingRule', 'ServiceAttachment'],
  isInternal: isInternalOnGcp,
};
