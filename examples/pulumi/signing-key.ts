import type * as pulumi from '@pulumi/pulumi';
import { PrivateKey } from '@pulumi/tls';

/** A service account signing key, kept encrypted in the stack's state. Replacing it invalidates every token. */
export function signingKey(name: string, opts?: pulumi.CustomResourceOptions): pulumi.Output<string> {
  return new PrivateKey(`${name}-signing-key`, { algorithm: 'RSA', rsaBits: 2048 }, opts).privateKeyPem;
}
