import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePorts, waitFor } from '../support/api-server';
import { describeWithPrograms, program } from '../support/programs';
import { runProgram } from '../support/pulumi';
import { awsCloud, awsCluster, NAMED, REGION, ZONE_IDS } from '../support/pulumi-aws';
import { TofuWorkspace } from '../support/pulumi-tofu';

const HOUR = 3_600_000;
const ZONES = '/2013-04-01/hostedzone';

/** For each kind of resource: its service, the request that lists it, and the element that names one. */
const LISTINGS = {
  vpcs: ['ec2', '/?Action=DescribeVpcs', 'vpcId'],
  subnets: ['ec2', '/?Action=DescribeSubnets', 'subnetId'],
  securityGroups: ['ec2', '/?Action=DescribeSecurityGroups', 'groupId'],
  routeTables: ['ec2', '/?Action=DescribeRouteTables', 'routeTableId'],
  gateways: ['ec2', '/?Action=DescribeInternetGateways', 'internetGatewayId'],
  natGateways: ['ec2', '/?Action=DescribeNatGateways&Filter.1.Name=state&Filter.1.Value.1=available', 'natGatewayId'],
  addresses: ['ec2', '/?Action=DescribeAddresses', 'allocationId'],
  endpoints: [
    'ec2',
    '/?Action=DescribeVpcEndpoints&Filter.1.Name=vpc-endpoint-state&Filter.1.Value.1=available',
    'vpcEndpointId',
  ],
  endpointServices: ['ec2', '/?Action=DescribeVpcEndpointServiceConfigurations', 'serviceId'],
  loadBalancers: ['elasticloadbalancing', '/?Action=DescribeLoadBalancers&Version=2015-12-01', 'LoadBalancerArn'],
  targetGroups: ['elasticloadbalancing', '/?Action=DescribeTargetGroups&Version=2015-12-01', 'TargetGroupArn'],
  roles: ['iam', '/?Action=ListRoles', 'RoleName'],
  instanceProfiles: ['iam', '/?Action=ListInstanceProfiles', 'InstanceProfileName'],
  identityProviders: ['iam', '/?Action=ListOpenIDConnectProviders', 'Arn'],
  zones: ['route53', ZONES, 'Id'],
  buckets: ['s3', '/', 'Name'],
};

/** Sends moto a request, and gives the texts of one element of its answer. A query is sent as a form. */
async function ask(url: string, [service, path, element]: string[], xml?: string) {
  const authorization = `AWS4-HMAC-SHA256 Credential=fake/20250101/${REGION}/${service}/aws4_request, SignedHeaders=host, Signature=0`;
  const [pathname, query] = path.split('?');
  const body = query ? new URLSearchParams(query) : xml;
  const response = await fetch(url + pathname, { method: body ? 'POST' : 'GET', headers: { authorization }, body });
  if (!response.ok) throw new Error(`moto answered ${response.status} to ${path}`);
  const texts = [...(await response.text()).matchAll(new RegExp(`<${element}>([^<]+)<`, 'g'))].map(([, text]) => text);
  return [...new Set(texts)].sort();
}

/** What moto itself says exists, whatever OpenTofu's state holds. */
async function inventory(url: string, publicZoneId: string) {
  const listings = { ...LISTINGS, publicRecords: ['route53', `${ZONES}/${publicZoneId}/rrset`, 'Name'] };
  const found: Record<string, string[]> = {};
  for (const [kind, listing] of Object.entries(listings)) found[kind] = await ask(url, listing);
  return found;
}

/** What a user has beforehand: the management VPC and the public zone. */
async function existingManagement(url: string) {
  const [vpcId] = await ask(url, ['ec2', '/?Action=CreateVpc&CidrBlock=10.200.0.0/16', 'vpcId']);
  const subnets = ZONE_IDS.map(async (zoneId, index) => {
    const query = `Action=CreateSubnet&VpcId=${vpcId}&AvailabilityZoneId=${zoneId}&CidrBlock=10.200.${index}.0/24`;
    return { id: (await ask(url, ['ec2', `/?${query}`, 'subnetId']))[0], zoneId };
  });
  const request =
    '<CreateHostedZoneRequest><Name>example.com</Name><CallerReference>1</CallerReference></CreateHostedZoneRequest>';
  await ask(url, ['route53', ZONES, 'Id'], request);
  const [zone] = await ask(url, LISTINGS.zones);
  const publicZone = { domain: 'example.com', id: zone.replace('/hostedzone/', '') };
  return { network: { vpcId, privateSubnets: await Promise.all(subnets) }, publicZone };
}

describeWithPrograms('tofu', 'moto_server')('a Private cluster on AWS, against moto', () => {
  let moto: ChildProcess;
  let url: string;
  let tofu: TofuWorkspace;

  async function workspace() {
    // The SDK puts the account in front of some hosts. As the proxy, moto gets those requests too.
    tofu = new TofuWorkspace({
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      AWS_ENDPOINT_URL: url,
      AWS_ACCESS_KEY_ID: 'fake',
      AWS_SECRET_ACCESS_KEY: 'fake',
    });
    await tofu.init(['aws']);
    const endpoints = Object.fromEntries(
      ['ec2', 'elbv2', 'iam', 'route53', 's3', 's3control', 'sts'].map((service) => [service, url]),
    );
    const aws = {
      region: REGION,
      endpoints,
      s3_use_path_style: true,
      skip_metadata_api_check: true,
      skip_credentials_validation: true,
    };
    tofu.write('provider', { provider: { aws } });
    return tofu;
  }

  beforeAll(async () => {
    const [port] = await freePorts(1);
    url = `http://127.0.0.1:${port}`;
    moto = spawn(program('moto_server'), ['-H', '127.0.0.1', '-p', `${port}`], {
      stdio: 'ignore',
      env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true' },
    });
    await waitFor('moto', async () => (await fetch(`${url}/moto-api/`)).ok);
  }, HOUR);

  afterAll(async () => {
    tofu?.remove();
    if (moto?.kill()) await once(moto, 'exit');
  });

  test(
    'is applied, stays as it was declared, and is destroyed leaving nothing',
    async () => {
      const management = await existingManagement(url);
      const zoneId = management.publicZone.id;
      const before = await inventory(url, zoneId);

      const run = await runProgram(() => awsCluster({ management, endpointAccess: 'Private', publishing: NAMED }), {
        cloud: awsCloud,
      });
      const cluster = await workspace();
      cluster.write('main', cluster.translate(run.cloudResources, true));

      expect(await cluster.tofu('apply', '-auto-approve', '-parallelism=30')).toContain(
        `${run.cloudResources.length} added`,
      );
      const during = await inventory(url, zoneId);
      expect(Object.keys(before).filter((kind) => during[kind].length <= before[kind].length)).toEqual([]);
      const plan = await cluster.tofu('plan', '-parallelism=30');

      await cluster.tofu('destroy', '-auto-approve', '-parallelism=30', '-refresh=false');
      expect(await inventory(url, zoneId)).toEqual(before);
      // moto does not store this one setting, so it alone differs after the apply.
      expect(plan).toContain('Plan: 0 to add, 1 to change, 0 to destroy');
      expect(plan.match(/(?<=^ {4,}[-+~] )\w+/gm)).toEqual([
        'enforce_security_group_inbound_rules_on_private_link_traffic',
      ]);
    },
    HOUR,
  );
});
