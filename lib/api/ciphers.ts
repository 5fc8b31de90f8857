import type { HostedClusterSpec, TlsVersion } from './types.generated';

const withBothKeyTypes = (suites: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(suites).flatMap(([openSsl, iana]) =>
      ['ECDSA', 'RSA'].map((key) => [`ECDHE-${key}-${openSsl}`, `TLS_ECDHE_${key}_WITH_${iana}`]),
    ),
  );

const INTERMEDIATE = withBothKeyTypes({
  'AES128-GCM-SHA256': 'AES_128_GCM_SHA256',
  'AES256-GCM-SHA384': 'AES_256_GCM_SHA384',
  'CHACHA20-POLY1305': 'CHACHA20_POLY1305_SHA256',
});

/** From OpenSSL's name, which Node.js takes, to IANA's, which Go takes. Both have these, and each has forward secrecy. */
export const CIPHERS: Readonly<Record<string, string>> = {
  ...INTERMEDIATE,
  ...withBothKeyTypes({
    'AES128-SHA256': 'AES_128_CBC_SHA256',
    'AES128-SHA': 'AES_128_CBC_SHA',
    'AES256-SHA': 'AES_256_CBC_SHA',
  }),
};

/** They may be listed, but Go always offers all of them. */
export const TLS_13_CIPHERS = ['TLS_AES_128_GCM_SHA256', 'TLS_AES_256_GCM_SHA384', 'TLS_CHACHA20_POLY1305_SHA256'];

/** HTTP/2 demands this one of a server with an ECDSA key, which is what a control plane has. */
export const REQUIRED_CIPHER = 'ECDHE-ECDSA-AES128-GCM-SHA256';

export interface TlsSettings {
  readonly minVersion: TlsVersion;
  /** By OpenSSL's names. Absent with TLS 1.3 alone. */
  readonly ciphers?: readonly string[];
}

/** Undefined without a profile. */
export function tlsSettingsOf({ configuration }: HostedClusterSpec): TlsSettings | undefined {
  const profile = configuration?.apiServer?.tlsSecurityProfile;
  if (!profile) return undefined;
  const { ciphers = Object.keys(INTERMEDIATE), minTLSVersion = 'VersionTLS12' } = profile.custom ?? {};
  if (profile.type === 'Modern' || minTLSVersion === 'VersionTLS13') return { minVersion: 'VersionTLS13' };
  if (profile.type === 'Old') return { minVersion: 'VersionTLS10', ciphers: Object.keys(CIPHERS) };
  return { minVersion: minTLSVersion, ciphers: ciphers.filter((name) => !TLS_13_CIPHERS.includes(name)) };
}
