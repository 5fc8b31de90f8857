import * as z from 'zod';
import { block, matching, objectName, optional, required, text } from './fields';
import { DEFAULT_BACKUPS_KEPT } from './defaults';
import { BACKUP_KEYS } from './names';

export const DEFAULT_S3_REGION = 'us-east-1';

const named = block('NamedReference', { name: required(objectName, 'The name of an object in the same namespace.') });

const s3 = block('S3Storage', {
  bucket: required(matching(/^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/, 63, 'must be a bucket name'), 'An existing bucket.'),
  folder: optional(
    matching(/^\w[\w.-]*(\/\w[\w.-]*)*$/, 512, 'must be a path such as backups/prod, with no slash at either end'),
    'Where in the bucket the backups are.',
    'the top',
  ),
  region: optional(
    matching(/^[a-z0-9-]+$/, 63, 'must be a region such as us-east-1'),
    'The region.',
    DEFAULT_S3_REGION,
  ),
  endpoint: optional(
    matching(/^https?:\/\/[^\s/?#@]+\/?$/, 512, 'must be an http:// or https:// URL with no path'),
    'An S3-compatible server.',
    "Amazon's, in the region",
  ),
  credentials: optional(
    named,
    `A Secret with the keys ${BACKUP_KEYS.accessKeyId} and ${BACKUP_KEYS.secretAccessKey}. Set this or roleARN.`,
  ),
  roleARN: optional(
    matching(
      /^arn:aws[a-z-]*:iam::\d{12}:role\/[\w+=,.@/-]+$/,
      600,
      'must be the ARN of an IAM role, such as arn:aws:iam::123456789012:role/backups',
    ),
    "A role that trusts the management cluster's service accounts etcd-backup and etcd-restore in the control plane namespace. Set this or credentials.",
  ),
  certificateAuthority: optional(
    named,
    `A ConfigMap whose key ${BACKUP_KEYS.certificateAuthority} holds the CA of the endpoint.`,
    'the public CAs',
  ),
});

const location = {
  s3: optional(s3, 'Backups are objects in a bucket. Set this or volume.'),
  volume: optional(
    block('VolumeStorage', {
      claimName: required(objectName, 'A PersistentVolumeClaim of yours in the control plane namespace.'),
    }),
    'Backups are files on a volume. Set this or s3.',
  ),
  encryption: required(
    named,
    `A Secret whose key \`${BACKUP_KEYS.passphrase}\` encrypts the backups. Keep a copy elsewhere: nothing can be restored without it.`,
  ),
};

export const backup = block('Backup', {
  schedule: required(text, 'When, as a cron expression in UTC, such as "0 */6 * * *" or "@daily".'),
  keep: optional(z.int32().min(1), 'How many backups are kept.', `${DEFAULT_BACKUPS_KEPT}`),
  ...location,
});

export const restore = block('Restore', {
  name: required(
    matching(/^\w[\w.-]*$/, 255, 'must be the file name of a backup, with no folder'),
    'The backup, as status.lastBackup or a listing of the storage shows it.',
  ),
  ...location,
});
