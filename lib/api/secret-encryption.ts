import * as z from 'zod';
import { block, image, localReference, matching, only, optional, required, stringMap } from './fields';

const upTo = (length: number): z.ZodString => z.string().min(1).max(length);

const aws = block(
  'AwsKms',
  {
    region: required(z.string().max(255), 'The region of the key.'),
    activeKey: required(
      block('AwsKmsKey', { arn: required(matching(/^arn:/, 2048, 'must be an ARN'), 'The ARN of the key.') }),
      'The key to encrypt with.',
    ),
    auth: required(
      block('AwsKmsAuth', {
        awsKms: required(z.string().max(2048), "The ARN of a role that trusts the cluster's issuer."),
      }),
      'How the plugin signs in.',
    ),
  },
  'backupKey',
);

const azure = block(
  'AzureKms',
  {
    activeKey: required(
      block('AzureKmsKey', {
        keyVaultName: required(upTo(255), 'The name of the vault.'),
        keyName: required(upTo(255), 'The name of the key.'),
        keyVersion: required(upTo(255), 'The version of the key.'),
      }),
      'The key to encrypt with.',
    ),
    keyVaultType: optional(z.enum(['KeyVault', 'ManagedHSM']), 'The kind of vault.', 'KeyVault'),
    credentials: only(
      'BuiltIn',
      optional(localReference, 'A Secret whose key azure.json holds tenantId, aadClientId and aadClientSecret.'),
    ),
  },
  'backupKey keyVaultAccess kms workloadIdentity',
);

const gcp = block('GcpKms', {
  activeKey: required(
    block('GcpKmsKey', {
      name: required(
        matching(
          /^projects\/[^/]+\/locations\/[^/]+\/keyRings\/[^/]+\/cryptoKeys\/[^/]+$/,
          512,
          'must be projects/P/locations/L/keyRings/R/cryptoKeys/K',
        ),
        'The full name of the key.',
      ),
    }),
    "The key to encrypt with. The plugin signs in through the cluster's workload identity pool.",
  ),
});

const words = z.array(z.string().max(2048)).max(64);

const custom = block('CustomKms', {
  command: optional(words, "Replaces the image's entry point."),
  args: optional(words, 'Its arguments. It must listen at /var/run/kmsplugin/socket.sock.'),
  env: optional(stringMap, 'Its environment.'),
  credentials: optional(
    localReference,
    'A Secret whose entries it gets as variables, and as files in /etc/kms-plugin.',
  ),
  urls: optional(
    z.array(matching(/^https?:\/\/\S+$/, 2048, 'must be an http:// or https:// URL')).max(8),
    'What it connects to. Other private addresses stay closed to it.',
  ),
});

const kms = block(
  'Kms',
  {
    provider: required(
      z.enum(['AWS', 'Azure', 'GCP', 'Custom', 'IBMCloud']),
      'Whose plugin runs. GCP and Custom are for the built-in operator, and IBMCloud is for upstream.',
    ),
    image: only(
      'BuiltIn',
      optional(image, 'The image of the plugin.', "Azure's own; the others have no published one"),
    ),
    aws: optional(aws, 'Options of AWS.'),
    azure: optional(azure, 'Options of Azure.'),
    gcp: only('BuiltIn', optional(gcp, 'Options of GCP.')),
    custom: only('BuiltIn', optional(custom, 'Options of any other KMS v2 plugin.')),
  },
  'ibmcloud',
);

export const secretEncryption = block(
  'SecretEncryption',
  {
    type: required(z.enum(['kms', 'aescbc']), 'The built-in operator has only kms.'),
    kms: optional(kms, 'Options of the kms type.'),
  },
  'aescbc',
);
