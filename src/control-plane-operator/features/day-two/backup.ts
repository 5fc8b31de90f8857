import { Cron } from 'croner';
import { DEFAULT_BACKUPS_KEPT } from '../../../../lib/api/defaults';
import { serviceAccount } from '../../../../lib/kubernetes/rbac';
import type { Backup } from '../../../../lib/api/types.generated';
import { CronJob, condition, findCondition, messageOf, type Condition } from '../../../runtime';
import { BACKUP_SUCCEEDED } from '../../../contracts/control-plane';
import { encryptionKeysIn } from '../../core/encryption';
import { ETCD, ETCD_CLIENT_SERVICE } from '../../core/etcd';
import { ENCRYPTION_KEYS } from '../../core/names';
import { Mounts, livePods } from '../../framework';
import type { AuthoritySpec, ControlPlane, Feature, GeneratedSecret, ReconcileContext } from '../../framework';
import { hasRunBefore } from '../../framework/components';
import { BACKUP, backupIdentity, factsOf, jobTemplate, outcomes, taskContainer } from './backup-pod';

const KEYS_DAMAGED = 'KeysDamaged';
/** A run that is later is skipped. This also bounds the search for missed runs. */
const LATEST_START_SECONDS = 3600;

const authoritiesOf = (cp: ControlPlane): AuthoritySpec[] => cp.features.flatMap(({ authorities = [] }) => authorities);
const generatedSecretsOf = (cp: ControlPlane): GeneratedSecret[] =>
  cp.features.flatMap((feature) => feature.generatedSecrets?.(cp) ?? []);

/** The record adds the keys of features that are off for now. */
function keysOf(cp: ControlPlane): string[] {
  const declared = [...authoritiesOf(cp), ...generatedSecretsOf(cp)].map(({ name }) => name);
  const recorded = Object.keys(cp.record().keys ?? {});
  return [...new Set([...declared, ...recorded])].filter((name) => cp.secrets.get(name)).sort();
}

const isSuspended = (cp: ControlPlane): boolean =>
  cp.spec.sleepAfterIdleSeconds !== undefined && (cp.spec.hibernate || !cp.components.get(ETCD)?.available);

/** When a backup next needs etcd. That is now while one runs or is owed. */
export async function nextBackupAt(cp: ReconcileContext): Promise<number> {
  const live = cp.spec.backup && (await cp.client.get(CronJob, { name: BACKUP, namespace: cp.namespace }));
  if (!live?.spec) return Infinity;
  if (live.status?.active?.length || livePods(cp, BACKUP).length > 0 || cp.record().needsBackup) return Date.now();
  const last = Date.parse(live.status?.lastScheduleTime ?? live.metadata.creationTimestamp ?? '');
  return runAfter(live.spec.schedule, Math.max(last, Date.now() - LATEST_START_SECONDS * 1000));
}

export function runAfter(schedule: string, time: number): number {
  // Kubernetes reads a question mark as a star, and takes a step with no range.
  const cron = new Cron(schedule.replaceAll('?', '*'), { utcOffset: 0, sloppyRanges: true });
  return cron.nextRun(new Date(time))?.getTime() ?? Infinity;
}

function cronJob(cp: ControlPlane, settings: Backup): CronJob {
  const mounts = new Mounts();
  const task = {
    type: 'Backup' as const,
    etcd: { host: ETCD_CLIENT_SERVICE, certificates: mounts.secret('etcd-client') },
    secrets: Object.fromEntries(keysOf(cp).map((name) => [name, mounts.secret(name)])),
    facts: factsOf(cp),
    // A new cluster of the same name starts a series of its own, so it cannot push its predecessor's backups out.
    series: `${cp.namespace}-${cp.hcp.metadata.uid?.slice(0, 8)}`,
    keep: settings.keep ?? DEFAULT_BACKUPS_KEPT,
  };
  const { container, volumes } = taskContainer(cp, task, settings, mounts);
  const template = jobTemplate(cp, BACKUP, { ...backupIdentity(settings), containers: [container], volumes });
  const spec: CronJob['spec'] = {
    schedule: settings.schedule,
    timeZone: 'Etc/UTC',
    concurrencyPolicy: 'Forbid',
    // On resuming, Kubernetes makes up the run for which the cluster was woken.
    ...(isSuspended(cp) && { suspend: true }),
    startingDeadlineSeconds: LATEST_START_SECONDS,
    successfulJobsHistoryLimit: 1,
    failedJobsHistoryLimit: 1,
    jobTemplate: { spec: { backoffLimit: 2, activeDeadlineSeconds: 3600, template } },
  };
  return { ...CronJob.type, metadata: { name: BACKUP }, spec };
}

function report(cp: ReconcileContext): Condition {
  const ended = outcomes(cp, 'app', BACKUP);
  const success = ended.find(({ succeeded }) => succeeded);
  const isNew = success !== undefined && success.at > (cp.status.lastBackup?.time ?? '');
  if (isNew) cp.status.lastBackup = { name: success.message, time: success.at };
  const [latest] = ended;
  const stuck = livePods(cp, BACKUP).find(({ stuckReason }) => stuckReason)?.stuckReason;
  const failure = stuck ?? (latest && !latest.succeeded ? latest.message : undefined);
  if (failure !== undefined) return condition(BACKUP_SUCCEEDED, false, 'Failed', failure);
  if (isNew) return condition(BACKUP_SUCCEEDED, true, 'Verified', `${success.message} was stored and read back.`);
  // A Job that runs out of time takes its pods along, so an older success may be all there is to see.
  const stored = findCondition(cp.hcp, BACKUP_SUCCEEDED);
  if (stored && stored.reason !== KEYS_DAMAGED) return stored;
  return { type: BACKUP_SUCCEEDED, status: 'Unknown', reason: 'NoBackupYet', message: 'Waiting for the next backup.' };
}

/** A backup without the keys could not be restored, and would push out the ones that can. */
function keyDamage(cp: ControlPlane): string | undefined {
  const lost = generatedSecretsOf(cp).find(({ name, replaceable }) => !replaceable && !cp.secrets.get(name));
  if (lost) return `The Secret ${lost.name} is missing.`;
  try {
    for (const { name } of authoritiesOf(cp)) cp.authority(name);
    encryptionKeysIn(cp.secrets.get(ENCRYPTION_KEYS));
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export const backup = (): Feature => ({
  name: 'backup',
  async reconcile(cp) {
    const { backup: settings, hibernate } = cp.hcp.spec;
    const damage = settings && keyDamage(cp);
    const isDue = settings && !damage && !hibernate && hasRunBefore(cp);
    const hasRole = settings?.s3?.roleARN ?? cp.spec.restore?.s3?.roleARN;
    const account = hasRole ? [serviceAccount({ name: BACKUP })] : [];
    await cp.applier.sync(BACKUP, [...account, ...(isDue ? [cronJob(cp, settings)] : [])]);
    if (!settings) cp.removeCondition(BACKUP_SUCCEEDED);
    else cp.setCondition(damage ? condition(BACKUP_SUCCEEDED, false, KEYS_DAMAGED, damage) : report(cp));
  },
});
