import { BACKUP_KEYS } from '../../../../lib/api/names';
import type { Backup, Restore, S3Storage } from '../../../../lib/api/types.generated';
import type { Facts, S3SignIn, Task } from '../../../contracts/backup-task';
import { MANAGED_BY_LABEL, type Container, type PodSpec, type PodTemplate, type Volume } from '../../../runtime';
import { CONTROL_PLANE_OPERATOR } from '../../../contracts/control-plane';
import { guestNetworks } from '../../core/networks';
import { Mounts, controlPlanePod, importedName, programContainer } from '../../framework';
import type { ControlPlane, PodSummary } from '../../framework';
import { verbatim } from '../../../../lib/util/verbatim';

export const BACKUP = 'etcd-backup';

export const SCRATCH = { name: 'scratch', mountPath: '/scratch' };
const STORE = { name: 'backups', mountPath: '/backups' };

export const factsOf = ({ version, spec }: ControlPlane): Facts => ({
  version,
  serviceNetwork: guestNetworks(spec).services.join(','),
});

function s3SignIn({ credentials, roleARN }: S3Storage, mounts: Mounts): S3SignIn {
  if (roleARN) return { roleArn: roleARN, tokenFile: mounts.serviceAccountToken('sts.amazonaws.com', 'storage') };
  const entry = (key: string): string => mounts.secret(importedName(credentials?.name ?? ''), key, 'storage');
  return { idFile: entry(BACKUP_KEYS.accessKeyId), keyFile: entry(BACKUP_KEYS.secretAccessKey) };
}

/** The identity that a role trusts. The account has no rights in the management cluster. */
export const backupIdentity = ({ s3 }: Backup | Restore): Partial<PodSpec> =>
  s3?.roleARN ? { serviceAccountName: BACKUP, automountServiceAccountToken: false } : {};

/** The backup program with one task, and the volumes that it needs. `mounts` holds what the task itself refers to. */
export function taskContainer(
  cp: ControlPlane,
  task: Task,
  { s3, volume, encryption }: Backup | Restore,
  mounts = new Mounts(),
): { container: Container; volumes: Volume[] } {
  const settings = {
    task,
    scratch: SCRATCH.mountPath,
    passphraseFile: mounts.secret(importedName(encryption.name), BACKUP_KEYS.passphrase, 'passphrase'),
    store: s3 ? { s3, signIn: s3SignIn(s3, mounts) } : { folder: STORE.mountPath },
  };
  const env = [{ name: 'SETTINGS', value: verbatim(JSON.stringify(settings)) }];
  if (s3?.certificateAuthority) {
    const copy = importedName(s3.certificateAuthority.name);
    env.push({
      name: 'NODE_EXTRA_CA_CERTS',
      value: mounts.configMap(copy, BACKUP_KEYS.certificateAuthority, 'storage'),
    });
  }
  const readOnly = task.type !== 'Backup';
  const claim = volume ? [{ name: STORE.name, persistentVolumeClaim: { claimName: volume.claimName, readOnly } }] : [];
  const volumeMounts = [...mounts.volumeMounts, SCRATCH, ...(volume ? [{ ...STORE, readOnly }] : [])];
  return {
    container: { ...programContainer(cp.image, BACKUP), env, volumeMounts },
    volumes: [...mounts.volumes, { name: SCRATCH.name, emptyDir: {} }, ...claim],
  };
}

/** The template of a Job's pods. */
export function jobTemplate(cp: ControlPlane, app: string, pod: PodSpec): PodTemplate {
  return {
    metadata: { labels: { app, [MANAGED_BY_LABEL]: CONTROL_PLANE_OPERATOR } },
    spec: controlPlanePod({ restartPolicy: 'Never', ...pod }, cp.spec, cp.userId),
  };
}

/** How the pods with this label ended, the latest first. */
export function outcomes({ pods }: ControlPlane, label: string, value: string): NonNullable<PodSummary['ended']>[] {
  return pods
    .list()
    .flatMap(({ metadata, ended }) => (ended && metadata.labels?.[label] === value ? ended : []))
    .sort((a, b) => b.at.localeCompare(a.at));
}
