import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { DAY_TWO_DEFAULTS } from '../../lib/api/day-two';
import type { BreakGlass } from '../../lib/api/types.generated';
import { signPublicKey, type KeyPair } from '../pki';
import type { CertificateSigningRequest } from '../runtime';

/** Marks the holder in the audit log, and keeps a request from passing for a node or a controller. */
const USER_PREFIX = 'system:break-glass:';
const USUAL_SECONDS = 3600;
const ALLOWED_USAGES = ['client auth', 'digital signature', 'key encipherment'];
const SUBJECT_ALTERNATIVE_NAME = '2.5.29.17';

async function parse(encoded: string): Promise<x509.Pkcs10CertificateRequest | undefined> {
  try {
    // With several blocks, the approver might have been shown another one.
    const pem = /^\s*-----BEGIN CERTIFICATE REQUEST-----([A-Za-z0-9+/=\s]+)-----END CERTIFICATE REQUEST-----\s*$/;
    const body = pem.exec(Buffer.from(encoded, 'base64').toString())?.[1] ?? '';
    const request = new x509.Pkcs10CertificateRequest(new Uint8Array(Buffer.from(body, 'base64')));
    return (await request.verify()) ? request : undefined;
  } catch {
    return undefined;
  }
}

/** The certificate for an approved request, or why there is none. Only its subject and its key are taken over. */
export async function answerRequest(
  { request: encoded, usages = [], expirationSeconds = USUAL_SECONDS }: CertificateSigningRequest['spec'],
  { maxLifetimeMinutes = DAY_TWO_DEFAULTS.breakGlassMinutes }: BreakGlass,
  signer: KeyPair,
): Promise<{ certificate: string } | { refusal: string }> {
  const request = await parse(encoded);
  if (!request) return { refusal: 'spec.request must be one PEM certificate request, signed with its own key.' };
  const [commonName = '', ...moreNames] = request.subjectName.getField('CN');
  if (!commonName.startsWith(USER_PREFIX) || commonName === USER_PREFIX || moreNames.length > 0) {
    return { refusal: `The subject must have one common name, ${USER_PREFIX} followed by the holder's name.` };
  }
  if (!usages.includes('client auth') || usages.some((usage) => !ALLOWED_USAGES.includes(usage))) {
    return { refusal: `spec.usages must have client auth, and nothing beyond ${ALLOWED_USAGES.join(', ')}.` };
  }
  if (request.getExtensions(SUBJECT_ALTERNATIVE_NAME).length > 0) {
    return { refusal: 'A client certificate has no alternative names: leave them out.' };
  }
  const lifetimeMs = Math.min(expirationSeconds, maxLifetimeMinutes * 60) * 1000;
  const subject = { commonName, organizations: request.subjectName.getField('O') };
  return {
    certificate: await signPublicKey(signer, { ...subject, usages: ['client'], lifetimeMs }, request.publicKey.rawData),
  };
}
