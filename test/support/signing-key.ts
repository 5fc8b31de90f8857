import { generateKeyPairSync } from 'node:crypto';

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

/** A service account signing key, in PEM. */
export const SIGNING_KEY = privateKey.export({ type: 'pkcs1', format: 'pem' }) as string;
