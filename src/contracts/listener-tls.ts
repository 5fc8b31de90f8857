import type { SecureContextOptions, SecureVersion } from 'node:tls';
import type { TlsSettings } from '../../lib/api/ciphers';

/** The variable that holds a cluster's TLS settings, as JSON. Node.js's own flags would bind outgoing connections too. */
export const LISTENER_TLS = 'LISTENER_TLS';

const VERSIONS: Readonly<Record<TlsSettings['minVersion'], SecureVersion>> = {
  VersionTLS10: 'TLSv1',
  VersionTLS11: 'TLSv1.1',
  VersionTLS12: 'TLSv1.2',
  VersionTLS13: 'TLSv1.3',
};

/** The options for a published listener. */
export function listenerTls(json = process.env[LISTENER_TLS]): SecureContextOptions {
  const { minVersion = 'VersionTLS12', ciphers } = JSON.parse(json ?? '{}') as Partial<TlsSettings>;
  // OpenSSL refuses anything below TLS 1.2 at its default level.
  const level = minVersion < 'VersionTLS12' ? ['@SECLEVEL=0'] : [];
  return { minVersion: VERSIONS[minVersion], ciphers: ciphers && [...ciphers, ...level].join(':') };
}
