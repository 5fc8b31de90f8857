const ROLE = 'arn:aws:iam::123456789012:role';
const GROUP = '/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups';
const VNET = `${GROUP}/network/providers/Microsoft.Network/virtualNetworks/guest`;
const identity = (digit: number) => ({ clientID: `00000000-0000-0000-0000-00000000000${digit}` });
const onCloud = { issuerURL: 'https://issuer.example.com/guest', publishing: { externalDnsDomain: 'hcp.example.com' } };
const onPremises = { publishing: { nodePortAddress: '192.0.2.1' } };

export const KUBEVIRT_IMAGE = 'registry.example.com/capk-manager:test';

/** For each platform, the spec of a built-in cluster and the platform of a pool, with all that Cluster API needs. */
export const MACHINE_PLATFORMS: Record<string, { cluster: any; pool: any }> = {
  AWS: {
    cluster: {
      ...onCloud,
      platform: {
        type: 'AWS',
        aws: {
          region: 'us-east-1',
          cloudProviderConfig: { vpc: 'vpc-1', subnet: { id: 'subnet-1' } },
          rolesRef: {
            nodePoolManagementARN: `${ROLE}/pools`,
            kubeCloudControllerARN: `${ROLE}/cloud`,
            storageARN: `${ROLE}/storage`,
          },
          resourceTags: [{ key: 'team', value: 'payments' }],
        },
      },
    },
    pool: {
      type: 'AWS',
      aws: { instanceType: 'm6i.large', ami: 'ami-1', instanceProfile: 'workers', securityGroups: [{ id: 'sg-1' }] },
    },
  },
  Azure: {
    cluster: {
      ...onCloud,
      platform: {
        type: 'Azure',
        azure: {
          location: 'westeurope',
          subscriptionID: identity(1).clientID,
          tenantID: identity(2).clientID,
          resourceGroup: 'workers',
          vnetID: VNET,
          subnetID: `${VNET}/subnets/nodes`,
          securityGroupID: `${GROUP}/network/providers/Microsoft.Network/networkSecurityGroups/nodes`,
          azureAuthenticationConfig: {
            azureAuthenticationConfigType: 'WorkloadIdentities',
            workloadIdentities: { cloudProvider: identity(3), disk: identity(4), nodePoolManagement: identity(5) },
          },
        },
      },
    },
    pool: {
      type: 'Azure',
      azure: {
        vmSize: 'Standard_D4s_v5',
        availabilityZone: '2',
        image: {
          type: 'AzureMarketplace',
          azureMarketplace: { publisher: 'example', offer: 'linux', sku: 'stable', version: '1.0.0' },
        },
      },
    },
  },
  GCP: {
    cluster: {
      ...onCloud,
      platform: {
        type: 'GCP',
        gcp: {
          project: 'guests',
          region: 'europe-west1',
          networkConfig: { network: { name: 'guest' }, privateServiceConnectSubnet: { name: 'nodes' } },
          workloadIdentity: {
            projectNumber: '123',
            poolID: 'pool',
            providerID: 'oidc',
            serviceAccountsEmails: {
              nodePool: 'pools@example.com',
              cloudController: 'cloud@example.com',
              storage: 'disks@example.com',
            },
          },
          resourceLabels: [{ key: 'team', value: 'payments' }],
        },
      },
    },
    pool: {
      type: 'GCP',
      gcp: { machineType: 'n2-standard-4', zone: 'europe-west1-c', image: 'projects/example/global/images/linux' },
    },
  },
  KubeVirt: {
    cluster: { ...onPremises, platform: { type: 'KubeVirt' } },
    pool: {
      type: 'KubeVirt',
      kubevirt: { rootVolume: { diskImage: { containerDiskImage: 'registry.example.com/linux:1' } } },
    },
  },
  Agent: {
    cluster: {
      ...onPremises,
      dns: { baseDomain: 'example.com' },
      platform: { type: 'Agent', agent: { agentNamespace: 'default' } },
    },
    pool: { type: 'Agent', agent: { agentLabelSelector: { matchLabels: { rack: 'a' } } } },
  },
  OpenStack: {
    cluster: {
      ...onPremises,
      networking: { machineNetwork: [{ cidr: '10.0.0.0/24' }] },
      platform: { type: 'OpenStack', openstack: { identityRef: { name: 'clouds', cloudName: 'main' } } },
    },
    pool: { type: 'OpenStack', openstack: { flavor: 'm1.large', imageName: 'linux', availabilityZone: 'nova' } },
  },
  PowerVS: {
    cluster: {
      ...onPremises,
      platform: {
        type: 'PowerVS',
        powervs: {
          serviceInstanceID: 'workspace',
          zone: 'dal10',
          subnet: { name: 'nodes' },
          nodePoolManagementCreds: { name: 'api-key' },
        },
      },
    },
    pool: { type: 'PowerVS', powervs: { image: { name: 'linux' } } },
  },
};

export const AUTO_NODE = {
  provisionerConfig: {
    name: 'Karpenter',
    karpenter: {
      platform: 'AWS',
      aws: { roleARN: `${ROLE}/karpenter`, instanceProfile: 'workers', amis: { amd64: 'ami-1', arm64: 'ami-2' } },
    },
  },
};
