import { PLATFORM_KEYS } from '../../api/names';
import type { PlatformType } from '../../api/types.generated';
import { hostnameOf, strategyOf } from '../../publishing/mode';
import { parentDomain } from '../../api/hostnames';
import { isManagedAzure } from '../../publishing/platforms';
import { type ClusterRule, type ClusterUnderCheck, PLAN_INPUTS } from './rule';
import type { FieldProblem } from '../../util/problems';

const PLATFORM = ['spec', 'platform'];
const KEEPS_NO_DOMAIN = 'to keep a running cluster that has none as it is';
const AZURE = [...PLATFORM, 'azure'];

/** Blocks of other platforms than the one that `type` names. */
export function* foreignBlocks(platform: { readonly type: PlatformType }): Iterable<FieldProblem> {
  for (const [type, key] of Object.entries(PLATFORM_KEYS)) {
    if (!key || type === platform.type || !(key in platform)) continue;
    yield {
      path: [...PLATFORM, key],
      message: `the platform is ${platform.type}, so ${key} would be ignored: remove it, or change the type to ${type}`,
    };
  }
}

function* azurePrivatePath({ spec: { platform }, operator, traits }: ClusterUnderCheck): Iterable<FieldProblem> {
  const { topology = 'Public', private: privatePath } = platform.azure ?? {};
  const path = [...AZURE, 'private'];
  if (!privatePath) {
    if (topology !== 'Public')
      yield { path, message: `topology is ${topology}, so private is required: set its type to PrivateLink or Swift` };
    return;
  }
  if (topology === 'Public') {
    yield {
      path,
      message: 'private is set on a Public cluster: remove it, or set topology to PublicAndPrivate or Private',
    };
  }
  const stray = privatePath.type === 'Swift' ? 'privateLink' : 'swift';
  if (privatePath[stray])
    yield {
      path: [...path, stray],
      message: `the type is ${privatePath.type}, so it cannot have ${stray}: remove that`,
    };
  const expected = isManagedAzure(platform) ? 'Swift' : 'PrivateLink';
  if (operator === 'BuiltIn' && privatePath.type !== expected) {
    yield { path: [...path, 'type'], message: `${traits.label} does not use ${privatePath.type}: use ${expected}` };
  }
}

function* upstreamPlatformFields({ spec: { platform }, traits }: ClusterUnderCheck): Iterable<FieldProblem> {
  const needs = (path: string[], why: string, cure = 'set it'): FieldProblem => ({
    path: [...PLATFORM, ...path],
    message: `${why}, the upstream operator requires ${path.at(-1)}: ${cure}`,
  });
  const key = PLATFORM_KEYS[platform.type];
  if (key && !traits.upstream?.needsNoBlock && !platform[key]) yield needs([key], `on ${platform.type}`);
  if (platform.type !== 'Azure' || !platform.azure) return;
  const { private: privatePath, azureAuthenticationConfig: authentication } = platform.azure;
  const identities = isManagedAzure(platform) ? 'managedIdentities' : 'workloadIdentities';
  if (authentication && !authentication[identities]) {
    yield needs(
      ['azure', 'azureAuthenticationConfig', identities],
      `with ${authentication.azureAuthenticationConfigType}`,
    );
  }
  if (privatePath?.type === 'Swift' && !privatePath.swift) yield needs(['azure', 'private', 'swift'], 'with Swift');
  if (privatePath?.type !== 'PrivateLink') return;
  if (Object.keys(privatePath.privateLink ?? {}).length === 0) {
    yield needs(
      ['azure', 'private', 'privateLink'],
      'with PrivateLink',
      'set natSubnetID or additionalAllowedSubscriptions in it',
    );
  }
  if (authentication?.workloadIdentities && !authentication.workloadIdentities.controlPlaneOperator) {
    yield needs(
      ['azure', 'azureAuthenticationConfig', 'workloadIdentities', 'controlPlaneOperator'],
      'with PrivateLink',
    );
  }
}

export const PLATFORM_RULES: readonly ClusterRule[] = [
  {
    code: 'platform-unsupported',
    summary: 'The operator supports the platform.',
    reads: ['platform'],
    *check({ traits, operator }) {
      if (!traits.strategies[operator])
        yield {
          path: [...PLATFORM, 'type'],
          message: `the built-in operator does not support ${traits.label}: use the upstream operator`,
        };
    },
  },
  {
    code: 'platform-mismatch',
    level: 'strict',
    summary: "Only the block of the cluster's own platform is set.",
    reads: ['platform'],
    check: ({ spec }) => foreignBlocks(spec.platform),
  },
  {
    code: 'missing-upstream-field',
    summary: "Every field that upstream's API requires is set.",
    reads: ['platform'],
    check: (cluster) => (cluster.operator === 'Upstream' ? upstreamPlatformFields(cluster) : []),
  },
  {
    code: 'azure-private-path',
    summary: 'On Azure, `private` goes with a topology other than Public, and has only the options of its type.',
    reads: ['platform'],
    check: (cluster) => (cluster.spec.platform.type === 'Azure' ? azurePrivatePath(cluster) : []),
  },
  {
    code: 'azure-identities',
    summary: 'On Azure, only the identities of the chosen type are set.',
    reads: ['platform'],
    *check({ spec: { platform }, traits }) {
      const stray = isManagedAzure(platform) ? 'workloadIdentities' : 'managedIdentities';
      if (platform.type !== 'Azure' || !platform.azure?.azureAuthenticationConfig?.[stray]) return;
      yield {
        path: [...AZURE, 'azureAuthenticationConfig', stray],
        message: `${traits.label} does not use ${stray}: remove them, or change the type`,
      };
    },
  },
  {
    code: 'managed-azure-topology',
    level: 'strict',
    summary: 'Managed Azure is PublicAndPrivate.',
    reads: ['platform'],
    *check({ spec: { platform }, operator }) {
      const topology = platform.azure?.topology ?? 'PublicAndPrivate';
      if (!isManagedAzure(platform) || topology === 'PublicAndPrivate') return;
      const message = `managed Azure is always PublicAndPrivate, not ${topology}: change topology, or use WorkloadIdentities`;
      yield { path: [...AZURE, 'topology'], message, cannotAcknowledge: operator === 'BuiltIn' };
    },
  },
  {
    code: 'azure-domain-shadows-guest',
    level: 'strict',
    summary: "With upstream's Private Link on Azure, the published names' domain is not above the guest's own.",
    reads: [...PLAN_INPUTS, 'dns'],
    *check({ spec, name, operator, plan }) {
      const linked = Object.values(plan.entryPoints).some(({ privateLink }) => privateLink === 'azurePrivateLink');
      const domain = parentDomain(hostnameOf(strategyOf(spec, 'OAuthServer'))?.toLowerCase() ?? '');
      if (operator === 'BuiltIn' || !linked || !domain || !spec.dns) return;
      const guestDomain = `${name}.${spec.dns.baseDomain}`.toLowerCase();
      if (!`.${guestDomain}`.endsWith(`.${domain}`)) return;
      const message = `the upstream operator makes a private zone ${domain}, which would hide ${guestDomain} from the guest: publish under another domain`;
      yield { path: ['spec', 'dns', 'baseDomain'], message };
    },
  },
  {
    code: 'base-domain-missing',
    level: 'warning',
    summary: "An upstream cluster has a base domain of its own, or on KubeVirt the management cluster's.",
    reads: ['platform', 'dns'],
    *check({ spec, written, operator, traits, name, adopted }) {
      if (operator === 'BuiltIn' || written.dns?.baseDomain || traits.upstream?.baseDomain === 'Passthrough') return;
      const domain = spec.dns?.baseDomain;
      if (!adopted && domain === undefined) return;
      const cure = domain ? `, or to '' ${KEEPS_NO_DOMAIN}` : '';
      const message = `with no baseDomain, the guest's applications are under apps.${name}.${domain ?? ''}, which will not resolve: set dns.baseDomain to a domain of yours${cure}`;
      yield { path: ['spec', 'dns', 'baseDomain'], message };
    },
  },
  {
    code: 'missing-upstream-field',
    summary: "Every field that upstream's API requires is set.",
    reads: ['platform', 'dns'],
    *check({ spec, operator, traits, adopted }) {
      if (operator === 'BuiltIn' || adopted || spec.dns?.baseDomain !== undefined || traits.upstream?.baseDomain)
        return;
      const message = `on ${traits.label}, the guest's own names need a domain, which cannot be changed later: set dns.baseDomain to one, or to '' ${KEEPS_NO_DOMAIN}`;
      yield { path: ['spec', 'dns', 'baseDomain'], message };
    },
  },
];
