// What the HyperShift operator and a control plane operator agree on.
import { GROUP } from '../../lib/api/group';
import type { HostedClusterStatus } from '../../lib/api/types.generated';
import { hashOf } from '../runtime/hash';
import { findCondition } from '../runtime/status';

export { CONTROL_PLANE_OPERATOR, PULL_SECRET } from '../../lib/api/programs';

/** The environment of a control plane operator's container. */
export const OPERATOR_ENV = {
  namespace: 'POD_NAMESPACE',
  name: 'CLUSTER_NAME',
  image: 'OPERATOR_IMAGE',
  userId: 'POD_USER_ID',
} as const;

/** On a HostedControlPlane: the cluster is being deleted. The answer is the condition below. */
export const TEARDOWN_ANNOTATION = `${GROUP}/teardown`;
export const TEARDOWN_CONDITION = 'CloudResourcesDestroyed';

/** With the teardown: a restored cluster uses the disks and load balancers that are older than this time. */
export const SHARED_BEFORE_ANNOTATION = `${GROUP}/shared-before`;

/** Matches the names of etcd's PersistentVolumeClaims. */
export const ETCD_CLAIM = /^data-etcd-[0-2]$/;

export const ADMIN_KUBECONFIG = 'admin-kubeconfig';
export const CUSTOM_KUBECONFIG = 'custom-admin-kubeconfig';

/** A Secret of this type is for a provider's pods. The control plane operator never loads it. */
export const CLOUD_CREDENTIALS_TYPE = `${GROUP}/cloud-credentials`;

/** The CA of every serving certificate that people and nodes see, and that of the tunnel. */
export const ROOT_CA = 'root-ca';
export const KONNECTIVITY_SIGNER = 'konnectivity-signer';

/** The keys of the objects that `spec.sshKey` and `spec.additionalTrustBundle` name. */
export const SSH_KEY = 'id_rsa.pub';
export const TRUST_BUNDLE_KEY = 'ca-bundle.crt';

/** The name, in the control plane namespace, of the copy of a Secret or ConfigMap that the HostedCluster refers to. */
export function importedName(name: string): string {
  return name.length > 248 ? `user-${hashOf(name)}` : `user-${name}`;
}

/** How much longer `pausedUntil` holds: 0 if it does not, and Infinity if it has no end. */
export function pauseLeftMs(pausedUntil: string | undefined, now = Date.now()): number {
  if (pausedUntil === undefined || pausedUntil.toLowerCase() === 'false') return 0;
  const end = Date.parse(pausedUntil);
  // An impossible date pauses too: whoever wrote it wanted nothing touched.
  return Number.isNaN(end) ? Infinity : Math.max(0, end - now);
}

type WithStatus = { status?: HostedClusterStatus };

export const HIBERNATED = 'Hibernated';

/** False from the start of hibernation until every component is back. */
export function isAwake(cluster: WithStatus): boolean {
  return (findCondition(cluster, HIBERNATED)?.reason ?? 'Awake') === 'Awake';
}

/** A condition, and its reasons before and after every API server has the new version. */
export const UPGRADING = 'Upgrading';
export const UPGRADING_API_SERVER = 'UpgradingAPIServer';
export const UPGRADING_CONTROLLERS = 'UpgradingControllers';

/** The last version that the whole control plane has run. */
export function completedVersion({ status }: WithStatus): string | undefined {
  return status?.version?.history?.find(({ state }) => state === 'Completed')?.version;
}

/** On a HostedControlPlane: the nodes that it may run on have zones, so etcd's spread over them can be required. */
export const REQUIRE_ZONES_ANNOTATION = `${GROUP}/require-zones`;

/** On a HostedControlPlane: Prometheus scrapes it, with the certificate in the Secret below. */
export const MONITORING_ANNOTATION = `${GROUP}/monitoring`;
export const METRICS_CLIENT = 'metrics-client';

/** The condition for the nodes' side: the tunnel to the kubelets, and the hop from pods to the API. */
export const DATA_PLANE_CONNECTION = 'DataPlaneConnectionAvailable';

/** The reason of Available while pods are ready but the Service gives no answer. */
export const API_UNREACHABLE = 'APIUnreachable';
export const NOT_PUBLISHED = 'NotPublished';

/** The reason of EtcdHasSpace, and of Available, while etcd refuses writes. */
export const ETCD_FULL = 'DatabaseFull';

/** An operator that has not renewed its lease for this long is not running. A takeover needs 60 seconds at most. */
export const MAX_SILENCE_MS = 90_000;
export const OPERATOR_SILENT = 'OperatorSilent';

export const BACKUP_SUCCEEDED = 'BackupSucceeded';

/** The Secret of the CA that signs break-glass certificates. */
export const BREAK_GLASS_SIGNER = 'break-glass-signer';

export const breakGlassSignerName = (namespace: string): string => `${GROUP}/${namespace}.break-glass`;

/** While it has this reason, neither the Ignition server nor the tunnel is meant to run. */
export const IGNITION_AVAILABLE = 'IgnitionEndpointAvailable';
export const NO_NODES = 'NoNodes';
