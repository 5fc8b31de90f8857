/** The image for a Kubernetes version: that of its minor release, or else of the nearest one that is listed. */
function byMinor(repository: string, tags: Readonly<Record<number, string>>): (version: string) => string {
  return (version) => {
    const distance = (minor: string): number => Math.abs(Number(minor) - Number(version.split('.')[1]));
    const [nearest] = Object.keys(tags).sort((a, b) => distance(a) - distance(b));
    return `${repository}:${tags[Number(nearest)]}`;
  };
}

const fixed = (image: string) => (): string => image;

/** The releases of Cluster API and its providers whose flags, rights and fields the built-in operator follows. */
export const CLUSTER_API_VERSIONS = {
  core: 'v1.13.4',
  AWS: 'v2.13.0',
  Azure: 'v1.26.0',
  GCP: 'v1.13.0',
  KubeVirt: 'v0.11.2',
  OpenStack: 'v0.14.6',
  PowerVS: 'v0.13.1',
} as const;

export const KARPENTER_VERSION = '1.13.0';

const K8S = 'registry.k8s.io';
const MCR = 'mcr.microsoft.com/oss/v2';
const { core, AWS, Azure, GCP, OpenStack, PowerVS } = CLUSTER_API_VERSIONS;

/** The components that make machines and connect a cluster to its cloud. */
export const MACHINE_IMAGES = {
  'cluster-api': fixed(`${K8S}/cluster-api/cluster-api-controller:${core}`),
  'cluster-api-aws': fixed(`${K8S}/cluster-api-aws/cluster-api-aws-controller:${AWS}`),
  'cluster-api-azure': fixed(`${K8S}/cluster-api-azure/cluster-api-azure-controller:${Azure}`),
  'cluster-api-gcp': fixed(`${K8S}/cluster-api-gcp/cluster-api-gcp-controller:${GCP}`),
  'cluster-api-openstack': fixed(`${K8S}/capi-openstack/capi-openstack-controller:${OpenStack}`),
  'cluster-api-powervs': fixed(`${K8S}/capi-ibmcloud/cluster-api-ibmcloud-controller:${PowerVS}`),
  'cluster-autoscaler': byMinor(`${K8S}/autoscaling/cluster-autoscaler`, { 33: 'v1.33.5', 34: 'v1.34.4' }),
  karpenter: fixed(`public.ecr.aws/karpenter/controller:${KARPENTER_VERSION}`),
  'aws-cloud-controller-manager': byMinor(`${K8S}/provider-aws/cloud-controller-manager`, {
    33: 'v1.33.2',
    34: 'v1.34.0',
  }),
  'azure-cloud-controller-manager': (version: string): string =>
    Number(version.split('.')[1]) < 34
      ? 'mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.33.1'
      : `${MCR}/kubernetes/azure-cloud-controller-manager:v1.34.3`,
  'gcp-cloud-controller-manager': byMinor(`${K8S}/cloud-provider-gcp/cloud-controller-manager`, {
    33: 'v33.1.1',
    34: 'v34.2.0',
  }),
  'aws-disk-driver': fixed('public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.63.1'),
  'azure-disk-driver': fixed(`${MCR}/kubernetes-csi/azuredisk-csi:v1.34.5`),
  'gcp-disk-driver': fixed(`${K8S}/cloud-provider-gcp/gcp-compute-persistent-disk-csi-driver:v1.22.1`),
  // Later majors of the provisioner and the resizer need an API that Kubernetes 1.33 does not serve.
  'csi-provisioner': fixed(`${K8S}/sig-storage/csi-provisioner:v5.3.0`),
  'csi-resizer': fixed(`${K8S}/sig-storage/csi-resizer:v1.14.0`),
  'csi-attacher': fixed(`${K8S}/sig-storage/csi-attacher:v4.10.0`),
  'csi-node-driver-registrar': fixed(`${K8S}/sig-storage/csi-node-driver-registrar:v2.15.0`),
};

export type MachineImageName = keyof typeof MACHINE_IMAGES;
