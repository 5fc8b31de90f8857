import { generateKeyPair, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { ROOT_CA, importedName, type ControlPlane, type Feature, type Mounts } from '../framework';
import { GUEST_CLIENT_SECRET } from '../framework/guest';
import * as names from './names';

/** RSA, since that is what every cloud's workload identity accepts. */
export async function signingKey(): Promise<Record<string, string>> {
  const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  return { key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString() };
}

/** With no `identity` provider, a Secret planted in etcd as plain text is not accepted. */
function encryptionConfiguration(): Record<string, string> {
  const providers = [{ secretbox: { keys: [{ name: 'key-1', secret: randomBytes(32).toString('base64') }] } }];
  const resources = [{ resources: ['secrets'], providers }];
  return {
    'config.json': JSON.stringify({
      apiVersion: 'apiserver.config.k8s.io/v1',
      kind: 'EncryptionConfiguration',
      resources,
    }),
  };
}

/** Mounts the key that signs service account tokens: the user's, or else the generated one. */
export function mountSigningKey({ spec }: ControlPlane, mounts: Mounts): string {
  const own = spec.serviceAccountSigningKey?.name;
  return mounts.secret(own ? importedName(own) : names.SERVICE_ACCOUNT_KEY, 'key', names.SERVICE_ACCOUNT_KEY);
}

export const credentials: Feature = {
  name: 'credentials',
  authorities: [
    { name: ROOT_CA },
    { name: names.ETCD_SIGNER },
    { name: names.AGGREGATOR_SIGNER },
    { name: names.KUBELET_CLIENT_SIGNER },
    { name: names.CONTROL_PLANE_SIGNER, signsUsers: true },
    { name: names.ADMIN_SIGNER, signsUsers: true },
    { name: names.CLUSTER_SIGNER, signsUsers: true },
  ],
  generatedSecrets: ({ spec }) => [
    { name: names.ENCRYPTION_KEYS, generate: encryptionConfiguration },
    ...(spec.serviceAccountSigningKey?.name ? [] : [{ name: names.SERVICE_ACCOUNT_KEY, generate: signingKey }]),
  ],
  certificates: () => [
    {
      name: GUEST_CLIENT_SECRET,
      signer: names.CONTROL_PLANE_SIGNER,
      commonName: 'system:control-plane-operator',
      organizations: ['system:masters'],
      usages: ['client'],
    },
  ],
};
