import { BACKUP_KEYS as KEYS } from '../../../../lib/api/names';
import type { ManagementFeature, Reference } from '../../feature';

export const backup: ManagementFeature = {
  name: 'backup',
  imports: (spec) =>
    [spec.backup, spec.restore].flatMap((settings): Reference[] => [
      { kind: 'Secret', name: settings?.encryption.name, keys: [KEYS.passphrase] },
      { kind: 'Secret', name: settings?.s3?.credentials?.name, keys: [KEYS.accessKeyId, KEYS.secretAccessKey] },
      { kind: 'ConfigMap', name: settings?.s3?.certificateAuthority?.name, keys: [KEYS.certificateAuthority] },
    ]),
};
