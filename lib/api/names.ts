// The fixed words of the API. Apart from the schemas, which a control plane operator does not load.

/** The four services that a control plane publishes. */
export const SERVICE_NAMES = ['APIServer', 'OAuthServer', 'Konnectivity', 'Ignition'] as const;

/** Each platform, with the key of its block under `spec.platform`. */
export const PLATFORM_KEYS = {
  AWS: 'aws',
  Azure: 'azure',
  GCP: 'gcp',
  KubeVirt: 'kubevirt',
  Agent: 'agent',
  OpenStack: 'openstack',
  PowerVS: 'powervs',
  IBMCloud: 'ibmcloud',
  None: undefined,
} as const;

/** The keys of `release.images` whose defaults are in lib/platforms. */
export const PLATFORM_IMAGE_NAMES = [
  ...(['aws', 'azure', 'gcp', 'openstack', 'powervs'] as const).map((name) => `cluster-api-${name}` as const),
  ...(['aws', 'azure', 'gcp'] as const).flatMap(
    (name) => [`${name}-cloud-controller-manager`, `${name}-disk-driver`] as const,
  ),
];

export const KUBERNETES_COMPONENTS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] as const;

/** The entries of the Secrets and the ConfigMap that these settings name. */
export const BACKUP_KEYS = {
  passphrase: 'passphrase',
  accessKeyId: 'AWS_ACCESS_KEY_ID',
  secretAccessKey: 'AWS_SECRET_ACCESS_KEY',
  certificateAuthority: 'ca-bundle.crt',
} as const;

/** The subject of the token with which a KMS plugin signs in. No service account has it, so no guest can get one. */
export const KMS_SUBJECT = 'hypershift-constructs:kms-plugin';

/** In the guest: the controllers' leases, their pull secret, and their record of what is installed. */
export const OLM_NAMESPACE = 'olmv1-system';
