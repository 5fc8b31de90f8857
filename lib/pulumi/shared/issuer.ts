import { z } from 'zod';
import { checkArgs, input, reference } from './arguments';
import type { IssuerAttributes } from './guest';
import { signingKeyArg } from './oidc';

export const issuerArg = reference('OidcIssuer', 'url');

const schema = z.strictObject({
  url: input(z.url({ protocol: /^https$/, error: 'must be an https URL' })),
  signingKey: signingKeyArg.optional(),
});

/** `OidcIssuer.fromAttributes`, on a cloud whose identities need only the URL. */
export function existingIssuer(attributes: IssuerAttributes): IssuerAttributes {
  checkArgs('OidcIssuer.fromAttributes', schema, attributes);
  return attributes;
}
