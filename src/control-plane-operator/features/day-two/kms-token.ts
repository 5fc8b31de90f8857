import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { KMS_SUBJECT } from '../../../../lib/api/names';
import { CONTROL_PLANE_OPERATOR } from '../../../contracts/control-plane';
import { MANAGED_BY_LABEL, Secret, controller, encodeSecretData, hashOf, secretValue } from '../../../runtime';
import { KMS_TOKEN, SERVICE_ACCOUNT_KEY } from '../../core/names';
import type { ControlPlane, OperatorContext } from '../../framework';
import { TOKEN_AUDIENCE } from '../machines/cloud/identity';

const LIFETIME_SECONDS = 12 * 3600;

const encode = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Signed as the API server would sign it, which cannot be asked: it needs the KMS in order to start. */
export function kmsToken(signingKey: string, issuer: string, issuedAt: number): string {
  const key = createPrivateKey(signingKey);
  const kid = createHash('sha256')
    .update(createPublicKey(key).export({ type: 'spki', format: 'der' }))
    .digest('base64url');
  const claims = {
    iss: issuer,
    sub: KMS_SUBJECT,
    aud: [TOKEN_AUDIENCE],
    iat: issuedAt,
    exp: issuedAt + LIFETIME_SECONDS,
  };
  const signed = `${encode({ alg: 'RS256', kid })}.${encode(claims)}`;
  return `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}`;
}

/** Renews the token at half time, and with the signing key. It goes on during a pause, as the API server does. */
export function keepKmsToken(operator: OperatorContext, isNeeded: (cp: ControlPlane) => boolean): void {
  const { client, namespace, secrets, signal } = operator;
  const { requeue } = controller({ name: KMS_TOKEN, signal, reconcile }).watches(secrets, {
    when: ({ metadata }) => metadata.name === KMS_TOKEN,
  });
  operator.onPass(() => requeue());
  requeue();

  async function reconcile(): Promise<void> {
    const [cp, stored] = [operator.current(), secrets.get(KMS_TOKEN)];
    const key = secretValue((cp ?? operator).secrets.get(SERVICE_ACCOUNT_KEY), 'key');
    if (cp && !isNeeded(cp)) return stored && client.delete(Secret, stored.metadata);
    const issuer = cp?.spec.issuerURL ?? secretValue(stored, 'issuer');
    if (!issuer || !key) return;
    const leftMs = Number(secretValue(stored, 'renew-at')) - Date.now();
    if (leftMs > 0 && secretValue(stored, 'key-hash') === hashOf(key)) return requeue(undefined, leftMs);
    const token = kmsToken(key, issuer, Math.floor(Date.now() / 1000));
    await client.apply({
      ...Secret.type,
      metadata: { name: KMS_TOKEN, namespace, labels: { [MANAGED_BY_LABEL]: CONTROL_PLANE_OPERATOR } },
      data: encodeSecretData({
        token,
        issuer,
        'key-hash': hashOf(key),
        'renew-at': `${Date.now() + LIFETIME_SECONDS * 500}`,
      }),
    });
  }
}
