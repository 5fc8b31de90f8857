import { DAY_TWO_DEFAULTS } from '../../../../lib/api/defaults';
import type { BreakGlass } from '../../../../lib/api/types.generated';
import { signPublicKey, type KeyPair } from '../../../pki';
import type { CertificateSigningRequest } from '../../../runtime';
import { KEY_USAGES, readSigningRequest } from '../../../pki/signing-request';

/** Marks the holder in the audit log, and keeps a request from passing for a node or a controller. */
const USER_PREFIX = 'system:break-glass:';
const USUAL_SECONDS = 3600;
const ALLOWED_USAGES = ['client auth', ...KEY_USAGES];

/** The certificate for an approved request, or why there is none. Only its subject and its key are taken over. */
export async function answerRequest(
  { request: encoded, usages = [], expirationSeconds = USUAL_SECONDS }: CertificateSigningRequest['spec'],
  { maxLifetimeMinutes = DAY_TWO_DEFAULTS.breakGlassMinutes }: BreakGlass,
  signer: KeyPair,
): Promise<{ certificate: string } | { refusal: string }> {
  const request = readSigningRequest(encoded);
  if (!request || !(await request.isSignedWithItsKey())) {
    return { refusal: 'spec.request must be one PEM certificate request, signed with its own key.' };
  }
  const [commonName = '', ...moreNames] = request.commonNames;
  if (!commonName.startsWith(USER_PREFIX) || commonName === USER_PREFIX || moreNames.length > 0) {
    return { refusal: `The subject must have one common name, ${USER_PREFIX} followed by the holder's name.` };
  }
  if (!usages.includes('client auth') || usages.some((usage) => !ALLOWED_USAGES.includes(usage))) {
    return { refusal: `spec.usages must have client auth, and nothing beyond ${ALLOWED_USAGES.join(', ')}.` };
  }
  if (request.alternativeNames.length > 0) {
    return { refusal: 'A client certificate has no alternative names: leave them out.' };
  }
  const lifetimeMs = Math.min(expirationSeconds, maxLifetimeMinutes * 60) * 1000;
  const subject = { commonName, organizations: request.organizations };
  return {
    certificate: await signPublicKey(signer, { ...subject, usages: ['client'], lifetimeMs }, request.publicKey),
  };
}
