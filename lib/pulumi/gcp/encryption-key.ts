import { CryptoKey } from '@pulumi/gcp/kms/cryptoKey';
import { CryptoKeyIAMMember } from '@pulumi/gcp/kms/cryptoKeyIAMMember';
import { KeyRing } from '@pulumi/gcp/kms/keyRing';
import * as pulumi from '@pulumi/pulumi';
import { z } from 'zod';
import { image } from '../../api/fields';
import { KMS_SUBJECT } from '../../api/names';
import type { SecretEncryption } from '../../api/types.generated';
import { checkArgs } from '../core/arguments';
import { typeToken } from '../core/components';
import type { WithInputs } from '../core/inputs';
import { after } from '../shared/ordering';
import type { Tagged } from '../shared/tags';
import { gcpLabels, gcpName } from './conventions';
import { guestNetworkArg, type GuestNetworkAttributes } from './guest-network';
import { workloadIdentitiesArg, type WorkloadIdentitiesAttributes } from './workload-identities';

/** The arguments of `EncryptionKey`. */
export interface EncryptionKeyArgs extends Tagged {
  /** The key is made in its project and region. */
  readonly network: GuestNetworkAttributes;
  /** The plugin signs in through their pool. */
  readonly identities: WorkloadIdentitiesAttributes;
  /** Your build of GoogleCloudPlatform/k8s-cloudkms-plugin, which has no released image. */
  readonly image: string;
}

const argsSchema = z.object({ network: guestNetworkArg, identities: workloadIdentitiesArg, image, tags: gcpLabels });

/** A Cloud KMS key for a built-in cluster's Secrets, which only its plugin may use. A destroy keeps the key, which backups need. */
export class EncryptionKey extends pulumi.ComponentResource {
  /** The value for the stack's `secretEncryption`. */
  readonly secretEncryption: WithInputs<SecretEncryption>;

  constructor(name: string, args: EncryptionKeyArgs, opts?: pulumi.ComponentResourceOptions) {
    const { network, identities, tags } = checkArgs(`EncryptionKey "${name}"`, argsSchema, args);
    super(typeToken('gcp', 'EncryptionKey'), name, {}, opts);
    const child = { parent: this, provider: network.provider };
    const kept = { ...child, retainOnDelete: true };
    const keyName = gcpName(name, 'secrets');
    const ring = new KeyRing(keyName, { project: network.project, location: network.region }, kept);
    const key = new CryptoKey(keyName, { keyRing: ring.id, labels: tags }, kept);
    const pool = pulumi.interpolate`projects/${identities.projectNumber}/locations/global/workloadIdentityPools/${identities.poolId}`;
    const member = pulumi.interpolate`principal://iam.googleapis.com/${pool}/subject/${KMS_SUBJECT}`;
    const role = 'roles/cloudkms.cryptoKeyEncrypterDecrypter';
    const granted = new CryptoKeyIAMMember(keyName, { cryptoKeyId: key.id, role, member }, child);
    const gcp = { activeKey: { name: after([granted], key.id) } };
    this.secretEncryption = { type: 'kms', kms: { provider: 'GCP', image: args.image, gcp } };
    this.registerOutputs({ keyName: key.id });
  }
}
