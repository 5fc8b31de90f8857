import { DEFAULT_ISSUER_URL } from '../../api/defaults';
import { PLATFORM_KEYS } from '../../api/names';
import { hostnameOf } from '../../publishing/mode';
import { isManagedAzure } from '../../publishing/platforms';
import type { FieldProblem } from '../../util/problems';
import type { InstallerFlags } from '../installer';
import { type ClusterRule, type ClusterUnderCheck, hostnamePath, listedServices, PLAN_INPUTS } from './rule';

const TYPE = ['spec', 'platform', 'type'];

/** A check that runs only where the installer's settings are known. */
const withInstaller =
  (check: (cluster: ClusterUnderCheck, flags: InstallerFlags) => Iterable<FieldProblem>): ClusterRule['check'] =>
  (cluster) =>
    cluster.management.installer ? check(cluster, cluster.management.installer) : [];

function* platformSettings(
  { spec: { platform }, traits }: ClusterUnderCheck,
  flags: InstallerFlags,
): Iterable<FieldProblem> {
  if (traits.upstream?.isTechPreview && !flags.has('tech-preview-no-upgrade'))
    yield {
      path: TYPE,
      message: `only upstream's tech preview CRDs have ${platform.type}: set the operator's techPreview`,
    };
  const installed = flags.get('limit-crd-install')?.toLowerCase().split(',');
  const key = platform.type === 'PowerVS' ? 'ibmcloud' : PLATFORM_KEYS[platform.type];
  if (key && installed && !installed.includes(key))
    yield { path: TYPE, message: `--limit-crd-install leaves out the CRDs of ${platform.type}: add ${key} to it` };
  const isManaged = isManagedAzure(platform);
  if (isManaged && !flags.has('managed-service'))
    yield { path: TYPE, message: "managed Azure needs upstream's shared ingress: set the operator's managedService" };
  if (!isManaged && flags.has('managed-service')) {
    const message = `the operator has managedService, so releases before 4.22 take this cluster for managed Azure: run ${traits.label} on another management cluster`;
    yield { path: TYPE, message, warnsOnly: true };
  }
}

function* privateLinkSettings(
  { spec: { platform }, plan }: ClusterUnderCheck,
  flags: InstallerFlags,
): Iterable<FieldProblem> {
  if (!Object.values(plan.entryPoints).some(({ privateLink }) => privateLink)) return;
  const key = platform.type === 'GCP' ? 'gcp' : 'aws';
  const [own, operators] = [platform[key]?.region, flags.get(key === 'gcp' ? 'gcp-region' : 'aws-private-region')];
  if (flags.get('private-platform') !== platform.type) {
    const message = `a ${plan.access} cluster needs an operator that can build private links on ${platform.type}: set the operator's privatePlatform`;
    yield { path: TYPE, message };
  } else if (own && operators && own !== operators) {
    const message = `the region is ${own}, but the operator builds private links in ${operators} only: use that region`;
    yield { path: ['spec', 'platform', key, 'region'], message };
  }
}

function* awsIssuer({ spec, adopted, management: { installer } }: ClusterUnderCheck): Iterable<FieldProblem> {
  const bucket = installer?.get('oidc-storage-provider-s3-bucket-name');
  const hasOwnKey = Boolean(spec.serviceAccountSigningKey?.name);
  if (installer && !bucket && !hasOwnKey) {
    const message =
      "AWS must find the key that signs the cluster's tokens: set the operator's oidcBucket, or publish your own key and set serviceAccountSigningKey";
    yield { path: ['spec', 'serviceAccountSigningKey'], message };
  }
  if ((spec.issuerURL ?? DEFAULT_ISSUER_URL) !== DEFAULT_ISSUER_URL || (adopted && !installer)) return;
  const region = installer?.get('oidc-storage-provider-s3-region');
  const where =
    bucket && !hasOwnKey
      ? `https://${bucket}.s3.${region}.amazonaws.com/${spec.infraID ?? 'INFRA-ID, and set infraID'}`
      : 'where the public key is hosted';
  const message = `AWS cannot verify tokens of the default issuer, so no controller could assume its role: set issuerURL to ${where}`;
  yield { path: ['spec', 'issuerURL'], message, warnsOnly: !installer };
}

function* uncoveredHostnames(
  { spec, plan, publishing, adopted }: ClusterUnderCheck,
  flags: InstallerFlags,
): Iterable<FieldProblem> {
  // An adopted object has no place to say who makes its records.
  if (publishing.dnsOwner || adopted) return;
  const domain = flags.has('external-dns-provider')
    ? flags.get('external-dns-domain-filter')?.toLowerCase()
    : undefined;
  for (const listed of listedServices(spec)) {
    const host = hostnameOf(listed.strategy)?.toLowerCase();
    const needsRecord = plan.records.some(({ name, zone }) => name === host && zone === 'Public');
    if (!needsRecord || (domain && `.${host}`.endsWith(`.${domain}`))) continue;
    const [reason, cure] = domain
      ? [`the operator's external-dns covers only ${domain}`, 'use a name in that domain']
      : ['the operator has no external-dns', "set the operator's externalDns"];
    const message = `nothing would make the record of ${host}, as ${reason}: ${cure}, or set publishing.dnsOwner to User and make it yourself`;
    yield { path: hostnamePath(listed), message };
  }
}

export const INSTALLER_RULES: readonly ClusterRule[] = [
  {
    code: 'installer-platform',
    summary: "The upstream operator was installed with what the cluster's platform needs.",
    reads: ['platform'],
    check: withInstaller(platformSettings),
  },
  {
    code: 'private-platform',
    summary: "The upstream operator was installed with credentials for a private cluster's cloud and region.",
    reads: ['platform'],
    check: withInstaller(privateLinkSettings),
  },
  {
    code: 'aws-issuer',
    level: 'strict',
    summary: 'An upstream cluster on AWS has an issuer, and a bucket or a signing key behind it.',
    reads: ['platform', 'issuerURL', 'serviceAccountSigningKey'],
    check: (cluster) => (cluster.operator === 'Upstream' && cluster.plan.platform === 'AWS' ? awsIssuer(cluster) : []),
  },
  {
    code: 'hostname-without-record',
    level: 'strict',
    summary: "The upstream operator's external-dns covers each hostname, unless publishing.dnsOwner is set.",
    reads: PLAN_INPUTS,
    check: withInstaller(uncoveredHostnames),
  },
];
