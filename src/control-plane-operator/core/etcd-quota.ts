import { DEFAULT_ETCD_VOLUME_SIZE } from '../../../lib/api/defaults';
import { quantityValue } from '../../../lib/util/quantity';
import { findCondition } from '../../runtime';
import { Waiting, isServing, type ControlPlane } from '../framework';
import { ETCD } from '../framework/components';

export const MIB = 2 ** 20;
/** etcd advises against more. */
const LARGEST_QUOTA = 8192 * MIB;
/** etcd keeps five log files of 64 MiB and allocates the next ahead. The file system needs some too. */
const RESERVE = 512 * MIB;
const FLAG = '--quota-backend-bytes=';

type Sized = Pick<ControlPlane, 'spec' | 'record'>;

export const declaredSize = ({ spec }: Sized): string | number =>
  spec.etcd?.managed?.storage?.persistentVolume?.size ?? DEFAULT_ETCD_VOLUME_SIZE;

/** The size with which the StatefulSet makes claims, if it exists. */
export const templateSize = ({ statefulSets }: ControlPlane): string | undefined =>
  statefulSets.get(ETCD)?.spec?.volumeClaimTemplates?.[0]?.spec?.resources?.requests?.storage;

/** A third of the volume each for the database, the log of a burst that fills it, and the copy that defragmenting makes. */
export function volumeQuota(cp: Sized): number {
  const volume = cp.record().volumeSize ?? quantityValue(declaredSize(cp));
  // The lower bound is for volumes that are smaller than the rule etcd-volume-too-small allows.
  const bytes = Math.min(Math.max((volume - RESERVE) / 3, volume / 8), LARGEST_QUOTA);
  return Math.ceil(bytes / MIB) * MIB;
}

/** etcd drops its log only up to its last snapshot, so a small volume needs them sooner. Writes may average 256 KiB. */
export const snapshotCount = (cp: Sized): number => Math.min((volumeQuota(cp) / MIB) * 4, 10_000);

/** The quota in etcd's present pod template. */
export function liveQuota({ statefulSets }: ControlPlane): number | undefined {
  const flag = statefulSets.get(ETCD)?.spec?.template.spec?.containers[0]?.args?.find((arg) => arg.startsWith(FLAG));
  return flag === undefined ? undefined : Number(flag.slice(FLAG.length));
}

/** A larger quota stays until the database is known to fit the smaller one, which would otherwise stop every write. */
export function wantedQuota(cp: ControlPlane): number {
  const [live = 0, fitting] = [liveQuota(cp), volumeQuota(cp)];
  const space = findCondition(cp.hcp, 'EtcdHasSpace');
  if (live <= fitting || space?.status === 'True') return fitting;
  // Waiting for the first measurement saves etcd a second restart.
  if (!space && !cp.spec.hibernate && isServing(cp.statefulSets.get(ETCD), true)) {
    throw new Waiting('waiting for the size of the database');
  }
  return live;
}
