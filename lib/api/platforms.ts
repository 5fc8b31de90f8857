import * as z from 'zod';
import {
  awsRegion,
  azureLocation,
  block,
  dnsLabel,
  flag,
  gcpRegion,
  localReference,
  oneOf,
  only,
  opaque,
  optional,
  required,
  requiredUpstream,
  text,
  uuid,
} from './fields';
import { PLATFORM_KEYS } from './names';

type PlatformName = keyof typeof PLATFORM_KEYS;
export const PLATFORM_TYPES = Object.keys(PLATFORM_KEYS) as [PlatformName, ...PlatformName[]];

export const platformType = oneOf('PlatformType', PLATFORM_TYPES);
const endpointAccess = oneOf('EndpointAccess', ['Public', 'PublicAndPrivate', 'Private']);

export const awsReference = block('AwsResourceReference', {
  id: optional(text, 'The ID of the resource.'),
  filters: optional(
    z.array(
      block('AwsFilter', { name: required(text, 'The filter.'), values: required(z.array(text), 'What it matches.') }),
    ),
    'EC2 filters that find the resource, in place of an ID.',
  ),
});

export const resourceTags = z.array(
  block(
    'ResourceTag',
    { key: required(text, 'The key.'), value: required(z.string(), 'The value.') },
    'overridePolicy',
  ),
);

const role = (user: string): z.ZodType => requiredUpstream(text, `The IAM role of ${user}.`);

const aws = block(
  'AwsPlatform',
  {
    region: requiredUpstream(awsRegion, 'The region of the workers.'),
    endpointAccess: optional(endpointAccess, 'Who can reach the control plane.', 'Public'),
    additionalAllowedPrincipals: optional(
      z.array(z.string().max(255)).max(25),
      'Further principals that may connect to the endpoint service.',
    ),
    cloudProviderConfig: optional(
      block('AwsCloudProviderConfig', {
        vpc: required(text, 'The ID of the VPC.'),
        subnet: optional(awsReference, 'The default subnet.'),
        zone: optional(text, 'The availability zone of that subnet.'),
      }),
      'The guest network.',
    ),
    rolesRef: requiredUpstream(
      block('AwsRoles', {
        controlPlaneOperatorARN: role('the control plane operator'),
        imageRegistryARN: role('the image registry'),
        ingressARN: role('the ingress operator'),
        kubeCloudControllerARN: role('the cloud controller manager'),
        networkARN: role('the network operator'),
        nodePoolManagementARN: role('the Cluster API provider'),
        storageARN: role('the disk driver'),
      }),
      'The roles that controllers assume.',
    ),
    resourceTags: optional(resourceTags, 'Tags for the resources that controllers create.'),
  },
  'multiArch serviceEndpoints sharedVPC terminationHandlerQueueURL',
);

const azureIdentity = block('AzureIdentity', { clientID: required(uuid, 'The client ID of a managed identity.') });
const identity = (user: string): z.ZodType => requiredUpstream(azureIdentity, `The identity of ${user}.`);

const azureAuthentication = block('AzureAuthentication', {
  azureAuthenticationConfigType: required(
    z.enum(['ManagedIdentities', 'WorkloadIdentities']),
    'ManagedIdentities is managed Azure; WorkloadIdentities is self-managed Azure.',
  ),
  managedIdentities: only('Upstream', optional(opaque, "The identities of managed Azure, in upstream's format.")),
  workloadIdentities: optional(
    block('AzureWorkloadIdentities', {
      cloudProvider: identity('the cloud controller manager'),
      controlPlaneOperator: optional(
        azureIdentity,
        'The identity that creates private endpoints for the upstream operator.',
      ),
      disk: identity('the disk driver'),
      file: identity('the file driver'),
      imageRegistry: identity('the image registry'),
      ingress: identity('the ingress operator'),
      network: identity('the network operator'),
      nodePoolManagement: identity('the Cluster API provider'),
    }),
    'The identities of self-managed Azure.',
  ),
});

const azurePrivate = block('AzurePrivate', {
  type: required(z.enum(['PrivateLink', 'Swift']), 'How the guest network reaches the control plane.'),
  privateLink: optional(
    block('AzurePrivateLink', {
      natSubnetID: optional(text, "A subnet in the management network for the link service's NAT addresses."),
      additionalAllowedSubscriptions: optional(z.array(uuid).min(1).max(50), 'Further subscriptions that may connect.'),
    }),
    'Options of the PrivateLink type.',
  ),
  swift: optional(
    block('AzureSwift', {
      podNetworkInstance: required(
        dnsLabel,
        'The PodNetworkInstance in the control plane namespace that router pods join.',
      ),
    }),
    'Options of the Swift type.',
    'a PodNetworkInstance named like the cluster',
  ),
});

const azure = block(
  'AzurePlatform',
  {
    topology: optional(endpointAccess, 'Who can reach the control plane.', 'Public; PublicAndPrivate on managed Azure'),
    private: optional(azurePrivate, 'The private path.', 'PrivateLink where there is one; Swift on managed Azure'),
    azureAuthenticationConfig: requiredUpstream(azureAuthentication, 'How controllers sign in.', 'WorkloadIdentities'),
    cloud: optional(text, 'The Azure cloud.', 'AzurePublicCloud'),
    location: requiredUpstream(azureLocation, 'The region of the workers.'),
    subscriptionID: requiredUpstream(text, 'The subscription of the workers.'),
    tenantID: requiredUpstream(text, 'The tenant of the identities.'),
    resourceGroup: optional(text, 'The resource group of the workers.'),
    vnetID: requiredUpstream(text, 'The resource ID of the guest network.'),
    subnetID: requiredUpstream(text, 'The resource ID of the default subnet.'),
    securityGroupID: requiredUpstream(text, "The resource ID of that subnet's security group."),
  },
  'containerRegistry',
);

const gcpReference = block('GcpResourceReference', { name: required(text, 'The name of the resource.') });
const account = (user: string): z.ZodType => requiredUpstream(text, `The service account of ${user}.`);

const gcp = block(
  'GcpPlatform',
  {
    endpointAccess: optional(z.enum(['PublicAndPrivate', 'Private']), 'Who can reach the control plane.', 'Private'),
    project: requiredUpstream(text, 'The project of the workers.'),
    region: requiredUpstream(gcpRegion, 'The region of the workers.'),
    networkConfig: requiredUpstream(
      block('GcpNetworkConfig', {
        network: required(gcpReference, 'The VPC network.'),
        privateServiceConnectSubnet: required(gcpReference, 'The ordinary subnet that holds the private endpoint.'),
      }),
      'The guest network.',
    ),
    workloadIdentity: requiredUpstream(
      block('GcpWorkloadIdentity', {
        projectNumber: required(text, 'The number of the project that holds the pool.'),
        poolID: required(text, 'The workload identity pool.'),
        providerID: required(text, "The pool's OIDC provider."),
        serviceAccountsEmails: required(
          block('GcpServiceAccounts', {
            cloudController: account('the cloud controller manager'),
            controlPlane: account('the control plane operator'),
            imageRegistry: account('the image registry'),
            network: account('the network operator'),
            nodePool: account('the Cluster API provider'),
            storage: account('the disk driver'),
          }),
          'The accounts that controllers impersonate.',
        ),
      }),
      'How controllers sign in.',
    ),
    resourceLabels: optional(resourceTags, 'Labels for the resources that controllers create.'),
  },
  '',
);

const kubevirt = block(
  'KubeVirtPlatform',
  {
    baseDomainPassthrough: only(
      'Upstream',
      optional(
        flag,
        "Serves the guest's applications under the management domain.",
        'true, unless `dns.baseDomain` is set',
      ),
    ),
  },
  'credentials generateID storageDriver',
);

const agent = block('AgentPlatform', {
  agentNamespace: requiredUpstream(
    dnsLabel,
    "The existing namespace that holds the Agents. With the built-in operator, any but the cluster's own must share them by the annotation hypershift-constructs.dev/share-agents-with.",
  ),
});

const openStackReference = block(
  'OpenStackResourceReference',
  { id: optional(uuid, 'The ID of the resource.') },
  'filter',
);

const openstack = block(
  'OpenStackPlatform',
  {
    identityRef: requiredUpstream(
      block('OpenStackIdentity', {
        name: required(text, 'A Secret with the key clouds.yaml.'),
        cloudName: required(text, 'The entry of that file to use.'),
      }),
      'The credentials.',
    ),
    network: optional(openStackReference, 'An existing network for the workers.', 'a new one, from machineNetwork'),
    externalNetwork: optional(openStackReference, 'The network that a new one is routed to.', 'the only external one'),
  },
  'disableExternalNetwork ingressFloatingIP managedSubnets networkMTU router subnets tags',
);

const credentials = (user: string): z.ZodType =>
  requiredUpstream(localReference, `The Secret with the API key of ${user}.`);

export const powerVsReference = block('PowerVsResourceReference', {
  id: optional(text, 'The ID of the resource.'),
  name: optional(text, 'The name of the resource, in place of an ID.'),
});

const powervs = block(
  'PowerVsPlatform',
  {
    accountID: requiredUpstream(text, 'The IBM Cloud account.'),
    cisInstanceCRN: requiredUpstream(text, 'The Cloud Internet Services instance.'),
    region: requiredUpstream(dnsLabel, 'The region of the workers.'),
    zone: requiredUpstream(text, 'The zone of the workers.'),
    resourceGroup: requiredUpstream(text, 'The resource group.'),
    serviceInstanceID: requiredUpstream(text, 'The Power Virtual Server workspace.'),
    subnet: requiredUpstream(powerVsReference, 'The subnet of the workers.'),
    vpc: requiredUpstream(
      block('PowerVsVpc', {
        name: required(text, 'The name of the VPC.'),
        region: required(dnsLabel, 'Its region.'),
        zone: optional(text, 'The zone for load balancers.'),
        subnet: optional(text, 'The subnet for load balancers.'),
      }),
      'The VPC that holds load balancers.',
    ),
    imageRegistryOperatorCloudCreds: credentials('the image registry'),
    ingressOperatorCloudCreds: credentials('the ingress operator'),
    kubeCloudControllerCreds: credentials('the cloud controller manager'),
    nodePoolManagementCreds: credentials('the Cluster API provider'),
    storageOperatorCloudCreds: credentials('the disk driver'),
  },
  '',
);

export const platform = block('Platform', {
  type: required(platformType, 'Where the workers run.'),
  aws: optional(aws, 'Options of AWS.'),
  azure: optional(azure, 'Options of Azure.'),
  gcp: optional(gcp, 'Options of GCP.'),
  kubevirt: optional(kubevirt, 'Options of KubeVirt.'),
  agent: optional(agent, 'Options of Agent.'),
  openstack: optional(openstack, 'Options of OpenStack.'),
  powervs: optional(powervs, 'Options of PowerVS.'),
  ibmcloud: only('Upstream', optional(opaque, "Options of IBM Cloud, in upstream's format.")),
});
