import { DAY_TWO_DEFAULTS } from '../../../lib/api/defaults';
import * as pki from '../../pki';
import {
  ConfigMap,
  Secret,
  canonicalJson,
  encodeSecretData,
  log,
  messageOf,
  secretValue,
  createdBy,
  type Cache,
} from '../../runtime';
import { CONTROL_PLANE_OPERATOR, ROOT_CA } from '../../contracts/control-plane';
import type { ControlPlane, ReconcileContext } from './context';
import type { AuthoritySpec, CertificateSpec, GeneratedSecret } from './feature';
import { fingerprintOf, lostKeysMessage, recordFingerprints } from './fingerprints';
import type { Findings } from './findings';
import { kubeconfigText } from './kubeconfig';

export { ROOT_CA };

/** Checking a key takes milliseconds, and each pass reads every CA many times. */
const checkedAuthorities = new WeakMap<Secret, pki.Authority>();

export function readAuthority(secrets: Cache<Secret>, name: string): pki.Authority {
  const secret = secrets.get(name);
  if (!secret) throw new Error(`The CA ${name} is missing, or is not the one that the cluster last used.`);
  try {
    const authority = checkedAuthorities.get(secret) ?? pki.authorityFromEntries((key) => secretValue(secret, key));
    checkedAuthorities.set(secret, authority);
    return authority;
  } catch (error) {
    throw new Error(`The CA in the Secret ${name} is damaged: ${messageOf(error)}. Restore it from a backup.`);
  }
}

/** A CA is made with this number, and replaced when it rises. */
export function wantedGeneration(cp: ControlPlane, { generation }: AuthoritySpec): number {
  return generation?.(cp) ?? cp.spec.certificates?.authorityGeneration ?? 1;
}

/** Fails with 409 if the CA has changed since it was read. */
export async function storeAuthority(cp: ReconcileContext, name: string, authority: pki.Authority): Promise<void> {
  await replaceKey(cp, name, pki.authorityToEntries(authority));
}

/** Makes what was never made, publishes trust bundles, and issues or renews certificates. */
export async function reconcileKeys(cp: ReconcileContext, findings: Findings): Promise<void> {
  const authorities = cp.features.flatMap((feature) => feature.authorities ?? []);
  const generated: GeneratedSecret[] = authorities.map((spec) => ({
    name: spec.name,
    generate: async () =>
      pki.authorityToEntries({ signer: await pki.createAuthority(spec.name), generation: wantedGeneration(cp, spec) }),
  }));
  for (const feature of cp.features) {
    generated.push(...((await findings.attempt(feature.name, () => feature.generatedSecrets?.(cp))) ?? []));
  }
  await findings.attempt('keys', () => generateOnce(cp, generated));

  const present = authorities.filter(({ name }) => cp.secrets.get(name));
  await findings.attemptEach('keys', present, async ({ name }) => {
    const data = { 'ca.crt': pki.trustBundle(cp.authority(name)) };
    await cp.applier.apply('trust', { ...ConfigMap.type, metadata: { name }, data });
  });
  const certificates: CertificateSpec[] = [];
  for (const feature of cp.features) {
    certificates.push(...((await findings.attempt(feature.name, () => feature.certificates?.(cp))) ?? []));
  }
  await findings.attemptEach('keys', certificates, (spec) => keepCertificate(cp, spec));
}

// Keys have no owner reference and are in no applied set: nothing but the cluster's deletion removes them.
function metadataFor({ namespace }: ControlPlane, name: string): Secret['metadata'] {
  return createdBy(CONTROL_PLANE_OPERATOR, { name, namespace });
}

/**
 * Gives a generated Secret new contents, and drops its other annotations. The new fingerprint is recorded first, so that
 * the Secret is accepted wherever this is interrupted. Fails with 409 if the Secret has changed since it was read.
 */
export async function replaceKey(cp: ReconcileContext, name: string, entries: Record<string, string>): Promise<void> {
  const current = cp.secrets.get(name);
  if (!current) throw new Error(`The Secret ${name} is missing, or is not the one that the cluster last used.`);
  const metadata = { ...metadataFor(cp, name), resourceVersion: current.metadata.resourceVersion };
  const next = { ...Secret.type, metadata, data: encodeSecretData(entries) };
  const accept = (...versions: Secret[]): Promise<void> =>
    cp.updateRecord({ keys: { ...cp.record().keys, [name]: versions.map(fingerprintOf) }, needsBackup: true });
  await accept(current, next);
  await cp.client.replace(next);
  await accept(next);
}

async function generateOnce(cp: ReconcileContext, wanted: readonly GeneratedSecret[]): Promise<void> {
  const recorded = cp.record().keys;
  const missing = wanted.filter(({ name }) => !cp.secrets.get(name));
  // With no list of keys, the cluster had keys and nobody knows which.
  const isLost = ({ name, replaceable }: GeneratedSecret): boolean => !replaceable && (!recorded || name in recorded);
  const lost = missing.filter(isLost).map(({ name }) => name);
  const create = async ({ name, generate }: GeneratedSecret): Promise<unknown> =>
    cp.client.create({ ...Secret.type, metadata: metadataFor(cp, name), data: encodeSecretData(await generate()) });
  for (const outcome of await Promise.allSettled(missing.filter((secret) => !isLost(secret)).map(create))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
  if (recorded || lost.length === 0) await recordFingerprints(cp, wanted);
  if (lost.length > 0) throw new Error(lostKeysMessage(cp, lost));
}

async function keepCertificate(cp: ReconcileContext, declared: CertificateSpec): Promise<void> {
  const days = cp.spec.certificates?.leafLifetimeDays ?? DAY_TWO_DEFAULTS.leafLifetimeDays;
  const spec = { lifetimeMs: days * pki.DAY_MS, ...declared };
  const authority = cp.authority(spec.signer);
  const secret = cp.secrets.get(spec.name);
  const [leaf = ''] = pki.certificatesIn(secretValue(secret, 'tls.crt'));
  let pair = { cert: leaf, key: secretValue(secret, 'tls.key') ?? '' };
  const reason = secret ? pki.reasonToReissue(pair, spec, authority.signer.cert) : 'there is none';
  if (reason) {
    pair = await pki.issueCertificate(authority.signer, spec);
    log.info({ name: spec.name, reason }, 'issuing a certificate');
  }
  const data = encodeSecretData({
    'tls.crt': pair.cert + (authority.bridges ?? ''),
    'tls.key': pair.key,
    'ca.crt': pki.trustBundle(authority),
    ...(spec.kubeconfigFor && { kubeconfig: kubeconfig(cp, spec, pair) }),
  });
  if (canonicalJson(data) !== canonicalJson(secret?.data ?? {})) {
    const metadata = { ...metadataFor(cp, spec.name), resourceVersion: secret?.metadata.resourceVersion };
    const next = { ...Secret.type, metadata, data };
    await (secret ? cp.client.replace(next) : cp.client.create(next));
  }
  const untilRenewalMs = pki.renewalTimeOf(pair.cert) - Date.now();
  if (untilRenewalMs > 0) cp.requeue(untilRenewalMs);
}

function kubeconfig(cp: ControlPlane, spec: CertificateSpec, { cert, key }: pki.KeyPair): string {
  const { commonName, kubeconfigFor: server = '', kubeconfigAlsoTrusts = '' } = spec;
  const trusted = pki.trustBundle(cp.authority(ROOT_CA)) + kubeconfigAlsoTrusts;
  const auth = encodeSecretData({ 'client-certificate-data': cert, 'client-key-data': key });
  return kubeconfigText(cp.name, server, trusted, `${commonName}@${cp.name}`, auth);
}
