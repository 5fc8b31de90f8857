import * as z from 'zod';
import { block, only, opaque, optional } from './fields';

export const oauth = only('Upstream', optional(opaque, "The OAuth server's settings, in OpenShift's format."));

export const authentication = optional(
  block(
    'Authentication',
    {
      type: optional(
        z.enum(['IntegratedOAuth', 'OIDC', 'None', '']),
        'With OIDC, an outside issuer replaces the OAuth server, which is then not published.',
        'IntegratedOAuth',
      ),
    },
    'oauthMetadata oidcProviders serviceAccountIssuer webhookTokenAuthenticator webhookTokenAuthenticators',
  ),
  'Who vouches for users.',
);
