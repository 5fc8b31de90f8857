import * as z from 'zod';
import { block, opaque, oneOf, optional } from './fields';

export const tlsSecurityProfile = block('TlsSecurityProfile', {
  type: optional(
    z.enum(['Old', 'Intermediate', 'Modern', 'Custom']),
    "One of Mozilla's profiles, or your own.",
    'Intermediate',
  ),
  old: optional(opaque, 'Has no fields.'),
  intermediate: optional(opaque, 'Has no fields.'),
  modern: optional(opaque, 'Has no fields.'),
  custom: optional(
    block(
      'CustomTlsProfile',
      {
        ciphers: optional(
          z.array(z.string()),
          "Cipher suites by OpenSSL's names. They count below TLS 1.3.",
          "Intermediate's",
        ),
        minTLSVersion: optional(
          oneOf('TlsVersion', ['VersionTLS10', 'VersionTLS11', 'VersionTLS12', 'VersionTLS13']),
          'The oldest version that is accepted.',
          'VersionTLS12',
        ),
      },
      'groups',
    ),
    'Options of the Custom type.',
  ),
});
