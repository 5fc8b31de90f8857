import * as z from 'zod';
import { backup, restore } from './backup';
import { block, flag, oneOf, only, optional, quantity, required } from './fields';
import { DAY_TWO_DEFAULTS } from './defaults';
import { KUBERNETES_COMPONENTS } from './names';

const between = (min: number, max: number): z.ZodType => z.int32().min(min).max(max);
const withDefault = (schema: z.ZodType, description: string, name: keyof typeof DAY_TWO_DEFAULTS): z.ZodType =>
  optional(schema, description, `${DAY_TWO_DEFAULTS[name]}`);
const generation = (effect: string): z.ZodType => optional(z.int32().min(1), `Raise it to ${effect}.`, '1');

const requests = block('ResourceRequests', {
  cpu: optional(quantity, 'CPU, such as 500m.', "the class's"),
  memory: optional(quantity, 'Memory, such as 2Gi.', "the class's"),
});

const sizing = block('Sizing', {
  class: optional(oneOf('SizeClass', ['Small', 'Medium', 'Large']), 'Sets what each component requests.', 'Small'),
  requests: optional(
    block(
      'ComponentRequests',
      Object.fromEntries(KUBERNETES_COMPONENTS.map((name) => [name, optional(requests, `For each pod of ${name}.`)])),
    ),
    "Requests that replace the class's.",
  ),
  apiServerAutoscaling: optional(
    block('ApiServerAutoscaling', {
      maxReplicas: required(between(2, 20), 'The most API servers. The fewest is the usual number.'),
      targetCpuPercent: withDefault(between(1, 1000), 'The CPU use to aim for, of the request.', 'targetCpuPercent'),
    }),
    'Adds API servers under load. The management cluster needs the resource metrics API.',
  ),
});

const certificates = block('Certificates', {
  leafLifetimeDays: withDefault(
    between(30, 365),
    "The life of the control plane's certificates and of the admin kubeconfig. Each is renewed after two thirds of it.",
    'leafLifetimeDays',
  ),
  authorityGeneration: generation('rotate every CA'),
  adminKubeconfigGeneration: generation('revoke every copy of the admin kubeconfig at once'),
  overlapMinutes: withDefault(
    between(0, 525_600),
    'In a rotation, how long a new CA or signing key is trusted before it signs, and the old one after it has stopped.',
    'overlapMinutes',
  ),
});

const breakGlass = block('BreakGlass', {
  maxLifetimeMinutes: withDefault(between(10, 2160), 'The longest life of a certificate.', 'breakGlassMinutes'),
  generation: generation('revoke every break-glass certificate'),
});

const etcdMaintenance = block('EtcdMaintenance', {
  replaceLostMember: optional(
    flag,
    'Gives a member that cannot start a new volume, while the others are well.',
    'true',
  ),
  defragment: optional(flag, 'Gives unused space back, one member at a time.', 'true'),
  defragmentAboveMiB: withDefault(between(1, 8192), 'A smaller database is left alone.', 'defragmentAboveMiB'),
});

const fields = {
  hibernate: optional(flag, 'Stops every control plane pod. Data and credentials are kept.', 'false'),
  sleepAfterIdleSeconds: optional(
    z.int32().min(10),
    'Stops every pod once the cluster has had no node, and no request from outside, for this long. The next request wakes it.',
    'it never sleeps',
  ),
  deletionProtection: optional(
    flag,
    'Refuses to delete the cluster, or anything that it needs to keep serving and to be restored. Set it to false, and apply that, before you remove the cluster.',
    'true',
  ),
  sizing: optional(sizing, 'The resources of the control plane.'),
  certificates: optional(certificates, 'Renewal of certificates, and rotation of CAs.'),
  breakGlass: optional(breakGlass, 'Allows short-lived access through approved certificate requests.', 'off'),
  encryptionKeyGeneration: generation('rotate the key that encrypts Secrets in etcd'),
  signingKeyGeneration: generation('rotate the generated keys that sign service account tokens and logins'),
  etcdMaintenance: optional(etcdMaintenance, "The upkeep of the control plane's database."),
  backup: optional(backup, 'Scheduled, encrypted backups of the data and the keys.', 'none'),
  restore: optional(restore, 'A backup that a new cluster starts from.', 'an empty cluster'),
};

/** The fields of a HostedCluster's spec for day-two operations. */
export const dayTwoFields = Object.fromEntries(
  Object.entries(fields).map(([name, field]) => [name, only('BuiltIn', field)]),
);

export const isProtected = (spec: { readonly deletionProtection?: boolean }): boolean =>
  spec.deletionProtection ?? true;
