// A control plane operator reports `status.idle`, whose `since` names one sleep. The HyperShift operator then puts the
// cluster to sleep and wakes it, by annotations on the HostedControlPlane.
import { GROUP } from '../../lib/api/group';
import type { KubeObject } from '../runtime/objects';
import { findCondition, type Condition } from '../runtime/status';

/** The sleep that the cluster is in, and the last one that has ended. */
export const ASLEEP_ANNOTATION = `${GROUP}/asleep`;
export const WOKEN_ANNOTATION = `${GROUP}/woken`;

/** On a workload that sleeps: how many pods it has when awake. */
export const AWAKE_REPLICAS_ANNOTATION = `${GROUP}/awake-replicas`;

/** The reason of the conditions Available, Hibernated and Ready during a sleep. */
export const ASLEEP = 'Asleep';
export const ASLEEP_MESSAGE = 'It is idle, and wakes on the next request.';

export const sleepOf = (hcp: KubeObject | undefined): string | undefined =>
  hcp?.metadata.annotations?.[ASLEEP_ANNOTATION];

export const reportsAsleep = (cluster: { status?: { conditions?: readonly Condition[] } }): boolean =>
  findCondition(cluster, 'Available')?.reason === ASLEEP;

export const SERVICE_NAME_LABEL = 'kubernetes.io/service-name';
export const SLICE_MANAGER_LABEL = 'endpointslice.kubernetes.io/managed-by';

/** Whether an EndpointSlice is one that the operator has added to a Service. */
export const leadsToWaker = ({ metadata }: KubeObject): boolean => metadata.labels?.[SLICE_MANAGER_LABEL] === GROUP;
