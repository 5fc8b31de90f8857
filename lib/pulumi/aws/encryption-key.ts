import * as iam from '@pulumi/aws/iam';
import { Key } from '@pulumi/aws/kms/key';
import * as pulumi from '@pulumi/pulumi';
import { z } from 'zod';
import { image } from '../../api/fields';
import { KMS_SUBJECT } from '../../api/names';
import type { SecretEncryption } from '../../api/types.generated';
import { checkArgs, reference } from '../core/arguments';
import { typeToken } from '../core/components';
import type { WithInputs } from '../core/inputs';
import { cloudName } from '../core/names';
import { after } from '../shared/ordering';
import type { Tagged } from '../shared/tags';
import { policyDocument, ROLE_NAME } from './iam';
import { type OidcIssuerAttributes, trustPolicy } from './oidc-issuer';
import { awsTagsArg, regionArg } from './schemas';

/** The arguments of `EncryptionKey`. */
export interface EncryptionKeyArgs extends Tagged {
  /** The cluster's issuer. The key and the role are made in its account. */
  readonly issuer: OidcIssuerAttributes;
  /** The region of the key. */
  readonly region: string;
  /** Your build of kubernetes-sigs/aws-encryption-provider, which publishes no image. */
  readonly image: string;
}

const argsSchema = z.object({
  issuer: reference('OidcIssuer', 'url', 'identityProviderArn'),
  region: regionArg,
  image,
  tags: awsTagsArg,
});

/** A KMS key for a built-in cluster's Secrets, and a role that only its plugin can assume. A destroy keeps the key, which backups need. */
export class EncryptionKey extends pulumi.ComponentResource {
  /** The value for the stack's `secretEncryption`. */
  readonly secretEncryption: WithInputs<SecretEncryption>;

  constructor(name: string, args: EncryptionKeyArgs, opts?: pulumi.ComponentResourceOptions) {
    const { issuer, region, tags } = checkArgs(`EncryptionKey "${name}"`, argsSchema, args);
    super(typeToken('aws', 'EncryptionKey'), name, {}, opts);
    const child = { parent: this, provider: issuer.provider };
    const description = `Encrypts the Secrets of ${name}`;
    const key = new Key(
      name,
      { region, description, enableKeyRotation: true, tags },
      { ...child, retainOnDelete: true },
    );
    const roleName = cloudName(name, 'kms', ROLE_NAME);
    const role = new iam.Role(roleName, { assumeRolePolicy: trustPolicy(issuer, [KMS_SUBJECT]), tags }, child);
    const policy = policyDocument([{ Action: ['kms:Encrypt', 'kms:Decrypt'], Resource: key.arn }]);
    const granted = new iam.RolePolicy(roleName, { role: role.name, policy }, child);
    const aws = { region, activeKey: { arn: key.arn }, auth: { awsKms: after([granted], role.arn) } };
    this.secretEncryption = { type: 'kms', kms: { provider: 'AWS', image: args.image, aws } };
    this.registerOutputs({ keyArn: key.arn });
  }
}
