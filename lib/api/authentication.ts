import * as z from 'zod';
import { block, count, httpsUrlField, localReference, matching, optional, required, stringMap, text } from './fields';

const names = z.array(text).max(32);
const expression = z.string().min(1).max(4096);

const extraKey = matching(
  /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?\/[-a-z0-9/._~%!$&'()*+,;=:]+$/,
  510,
  'must be a lower-case path under a domain, such as example.com/team',
);

const htpasswd = block('HtpasswdProvider', {
  fileData: required(
    localReference,
    'A Secret whose key `htpasswd` holds bcrypt hashes. The built-in operator also reads an Apache group file from the key `groups`.',
  ),
});

const openID = block('OpenIdProvider', {
  issuer: required(httpsUrlField, "The provider's issuer URL."),
  clientID: required(text, "This cluster's client at the provider."),
  clientSecret: required(localReference, 'A Secret with the key `clientSecret`.'),
  ca: optional(localReference, 'A ConfigMap whose key `ca.crt` holds the CAs to trust.', 'the public CAs'),
  extraScopes: optional(names, 'Scopes to ask for besides `openid`.'),
  extraAuthorizeParameters: optional(stringMap, 'More parameters for the authorization request.'),
  claims: optional(
    block('OpenIdClaims', {
      preferredUsername: optional(names, 'The first of these that has a value is the username.', 'sub'),
      groups: optional(names, 'Each of these adds groups.'),
      name: optional(names, 'The display name. The built-in operator has no use for it.'),
      email: optional(names, 'The email address. The built-in operator has no use for it.'),
    }),
    "Which of the provider's claims to read.",
  ),
});

const identityProvider = block(
  'IdentityProvider',
  {
    name: required(
      matching(/^[^/%:]*[^/%:.][^/%:]*$/, 253, 'must be a name with no /, % or :, and more than dots'),
      'Shown on the login page, and the last part of the callback URL.',
    ),
    type: required(
      z.enum(['HTPasswd', 'OpenID', 'BasicAuth', 'GitHub', 'GitLab', 'Google', 'Keystone', 'LDAP', 'RequestHeader']),
      'The built-in operator has HTPasswd and OpenID.',
    ),
    mappingMethod: optional(
      z.enum(['claim', 'add', 'lookup', 'generate', '']),
      "With `claim`, a username that another provider's user has is refused. With `add`, both are the same user.",
      'claim',
    ),
    htpasswd: optional(htpasswd, 'For the type HTPasswd.'),
    openID: optional(openID, 'For the type OpenID.'),
  },
  'basicAuth github gitlab google keystone ldap requestHeader',
);

export const oauth = optional(
  block(
    'OAuth',
    {
      identityProviders: optional(z.array(identityProvider).max(32), 'Where people sign in.', 'the user kubeadmin'),
      tokenConfig: optional(
        block(
          'TokenConfig',
          { accessTokenMaxAgeSeconds: optional(count, 'How long a login lasts. 0 is the default.', '86400') },
          'accessTokenInactivityTimeout accessTokenInactivityTimeoutSeconds',
        ),
        'Lifetimes.',
      ),
    },
    'templates',
  ),
  "The OAuth server's settings.",
);

const claimOrExpression = {
  claim: optional(text, 'The claim to read.'),
  expression: optional(expression, 'A CEL expression over `claims`, in place of `claim`.'),
};

const claimMappings = block('ClaimMappings', {
  username: required(
    block('UsernameMapping', {
      ...claimOrExpression,
      prefixPolicy: optional(
        z.enum(['Prefix', 'NoPrefix', '']),
        'Whether `prefix` is put before the claim.',
        'the issuer URL and `#` are, unless the claim is `email`',
      ),
      prefix: optional(
        block('UsernamePrefix', { prefixString: required(text, 'The prefix.') }),
        'For the policy Prefix.',
      ),
    }),
    'The username.',
  ),
  groups: optional(
    block('GroupsMapping', { ...claimOrExpression, prefix: optional(z.string().max(2048), 'Put before each group.') }),
    'The groups.',
  ),
  uid: optional(block('UidMapping', claimOrExpression), "The user's ID.", 'the claim sub'),
  extra: optional(
    z
      .array(
        block('ExtraMapping', {
          key: required(extraKey, 'The name of the attribute.'),
          valueExpression: required(expression, 'A CEL expression over `claims`.'),
        }),
      )
      .max(32),
    'More attributes of the user.',
  ),
});

const celRule = block('CelRule', {
  expression: required(expression, 'A CEL expression that must be true.'),
  message: required(text, "What the API server's log says when it is not."),
});

const claimValidationRule = block('ClaimValidationRule', {
  type: optional(z.enum(['RequiredClaim', 'CEL']), 'Which of the two other fields is set.', 'RequiredClaim'),
  requiredClaim: optional(
    block('RequiredClaim', { claim: required(text, 'The claim.'), requiredValue: required(text, 'Its value.') }),
    'A claim that must have one value.',
  ),
  cel: optional(celRule, 'A condition on `claims`.'),
});

const oidcProvider = block(
  'OidcProvider',
  {
    name: required(text, 'A name for people.'),
    issuer: required(
      block('TokenIssuer', {
        issuerURL: required(httpsUrlField, "The tokens' `iss` claim."),
        audiences: required(
          z.array(text).min(1).max(10),
          'A token must be for one of these. kubectl uses the first as its client ID.',
        ),
        discoveryURL: optional(httpsUrlField, 'The full URL of the discovery document.', 'the one under issuerURL'),
        issuerCertificateAuthority: optional(
          localReference,
          'A ConfigMap whose key `ca-bundle.crt` holds the CAs to trust.',
          'the public CAs',
        ),
      }),
      'Whose tokens to accept.',
    ),
    claimMappings: required(claimMappings, 'How a token becomes a user.'),
    claimValidationRules: optional(z.array(claimValidationRule).max(64), 'Conditions on the token.'),
    userValidationRules: optional(z.array(celRule).max(64), 'Conditions on the resulting `user`.'),
  },
  'oidcClients',
);

export const authentication = optional(
  block(
    'Authentication',
    {
      type: optional(
        z.enum(['IntegratedOAuth', 'OIDC', 'None', '']),
        'With OIDC, an outside issuer replaces the OAuth server, which is then not published.',
        'IntegratedOAuth',
      ),
      oidcProviders: optional(z.array(oidcProvider).max(1), 'For the type OIDC: the outside issuer.'),
    },
    'oauthMetadata serviceAccountIssuer webhookTokenAuthenticator webhookTokenAuthenticators',
  ),
  'Who vouches for users.',
);
