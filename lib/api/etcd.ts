import * as z from 'zod';
import { block, optional, quantity, requiredUpstream, text } from './fields';
import { DEFAULT_ETCD_VOLUME_SIZE } from './defaults';

const storage = block(
  'EtcdStorage',
  {
    type: requiredUpstream(z.enum(['PersistentVolume']), 'The kind of storage.', 'PersistentVolume'),
    persistentVolume: optional(
      block('EtcdVolume', {
        size: optional(
          quantity,
          "The size of each member's volume. A built-in cluster's can grow, if the storage class allows.",
          DEFAULT_ETCD_VOLUME_SIZE,
        ),
        storageClassName: optional(text, 'The storage class.', "the management cluster's default"),
      }),
      'The volumes.',
    ),
  },
  'restoreSnapshotURL',
);

export const etcd = block(
  'Etcd',
  {
    managementType: requiredUpstream(
      z.enum(['Managed', 'Unmanaged']),
      'Whether the operator runs etcd. The built-in operator always does.',
      'Managed',
    ),
    managed: optional(
      block(
        'ManagedEtcd',
        { storage: requiredUpstream(storage, 'Where the data is kept.') },
        'backup scheduling shards',
      ),
      'Options of the Managed type.',
    ),
  },
  'unmanaged',
);
