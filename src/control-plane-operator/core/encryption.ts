import { randomBytes } from 'node:crypto';
import { ENCRYPTION_KEYS } from './names';

export interface EncryptionKey {
  readonly name: string;
  readonly secret: string;
}

const PREFIX = 'key-';

export function newEncryptionKey(generation: number): EncryptionKey {
  return { name: `${PREFIX}${generation}`, secret: randomBytes(32).toString('base64') };
}

export const generationOf = ({ name }: EncryptionKey): number => Number(name.slice(PREFIX.length));

/** With no `identity` provider, a Secret planted in etcd as plain text is not accepted. */
export function encryptionEntries(keys: readonly EncryptionKey[]): Record<string, string> {
  const resources = [{ resources: ['secrets'], providers: [{ secretbox: { keys } }] }];
  const configuration = { apiVersion: 'apiserver.config.k8s.io/v1', kind: 'EncryptionConfiguration', resources };
  return { 'config.json': JSON.stringify(configuration) };
}

/** The first is the one that is written with. */
export function encryptionKeysIn(configuration = ''): [EncryptionKey, ...EncryptionKey[]] {
  try {
    const { resources } = JSON.parse(configuration) as {
      resources: [{ providers: [{ secretbox: { keys: EncryptionKey[] } }] }];
    };
    const [first, ...others] = resources[0].providers[0].secretbox.keys;
    if (first) return [first, ...others];
  } catch {
    // The parser's message could quote a key.
  }
  throw new Error(`The Secret ${ENCRYPTION_KEYS} is damaged. Restore it from a backup.`);
}
