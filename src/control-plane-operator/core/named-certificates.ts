import { X509Certificate } from 'node:crypto';
import { nameCovers } from '../../../lib/api/hostnames';
import { damageTo, hostsOf } from '../../pki';
import { secretValue } from '../../runtime';
import { API_SERVER, Waiting, importedName, type ControlPlane } from '../framework';

export const IN_CLUSTER_NAMES = [
  'kubernetes',
  'kubernetes.default',
  'kubernetes.default.svc',
  'kubernetes.default.svc.cluster.local',
];

export interface NamedCertificate {
  /** The copy in the control plane namespace. */
  readonly secret: string;
  readonly names: readonly string[];
  readonly chain: string;
}

function namesIn(chain: string): string[] {
  const hosts = hostsOf(chain);
  const { CN } = new X509Certificate(chain).toLegacyObject().subject;
  return hosts.length > 0 ? hosts : [`${CN}`];
}

/** The user's own serving certificates. Synthesis cannot see inside them, so what they hold is checked here. */
export function namedCertificates(cp: ControlPlane): NamedCertificate[] {
  const entries = cp.spec.configuration?.apiServer?.servingCerts?.namedCertificates ?? [];
  return entries.flatMap(({ servingCertificate, names: listed }) => {
    const original = servingCertificate?.name;
    if (!original) return [];
    const secret = cp.secrets.get(importedName(original));
    if (!secret) throw new Waiting(`waiting for the Secret ${importedName(original)}`);
    const chain = secretValue(secret, 'tls.crt') ?? '';
    const damage = damageTo({ cert: chain, key: secretValue(secret, 'tls.key') });
    if (damage) throw new Error(`The certificate in the Secret ${original} cannot be served, as ${damage}.`);
    const names = listed?.length ? listed.map((name) => name.toLowerCase()) : namesIn(chain);
    for (const host of [cp.endpoint('APIServer', 'nodes').host, API_SERVER, ...IN_CLUSTER_NAMES]) {
      const name = names.find((candidate) => nameCovers(candidate, host));
      if (!name) continue;
      throw new Error(
        `The certificate in the Secret ${original} is for ${name}, which covers ${host}. Nodes or pods dial that ` +
          'name and would not trust it: list only other names under `names`.',
      );
    }
    return { secret: secret.metadata.name, names, chain };
  });
}
