import { DEFAULT_RELEASE } from '../../api/releases';
import { CIPHERS, REQUIRED_CIPHER, TLS_13_CIPHERS, tlsSettingsOf } from '../../api/ciphers';
import type { AdmissionPlugin, HostedClusterSpec } from '../../api/types.generated';
import { PLACEMENT_PLUGINS } from '../../olm/objects';
import { nearMiss } from '../../util/near-miss';
import { quote } from '../../util/problems';
import type { ClusterRule } from './rule';

const PATH = ['spec', 'configuration', 'apiServer'];

/** Without these, a node or a user could gain rights, or the operator's own policies would not hold. */
const REQUIRED_PLUGINS = `CertificateApproval CertificateSigning CertificateSubjectRestriction ClusterTrustBundleAttest
  NamespaceLifecycle NodeRestriction ServiceAccount ValidatingAdmissionPolicy`;

/** By the minor release that brought them. */
const OPTIONAL_PLUGINS = {
  33: `AlwaysPullImages DefaultIngressClass DefaultStorageClass DefaultTolerationSeconds DenyServiceExternalIPs
    EventRateLimit ExtendedResourceToleration LimitPodHardAntiAffinityTopology LimitRanger MutatingAdmissionPolicy
    MutatingAdmissionWebhook NamespaceAutoProvision NamespaceExists OwnerReferencesPermissionEnforcement
    PersistentVolumeClaimResize PodNodeSelector PodSecurity PodTolerationRestriction PodTopologyLabels Priority
    ResourceQuota RuntimeClass StorageObjectInUseProtection TaintNodesByCondition ValidatingAdmissionWebhook`,
  35: 'NodeDeclaredFeatureValidator',
  36: 'PodGroupProtection PodGroupWorkloadExists PodResizeValidator',
};

const UNUSABLE_PLUGINS = new Map([
  ['AlwaysAdmit', 'does nothing: remove it'],
  ['AlwaysDeny', 'would refuse every write: remove it'],
  ['ImagePolicyWebhook', 'needs a file on the API server: use a ValidatingWebhookConfiguration'],
]);

const words = (text: string): string[] => text.split(/\s+/);

export function admissionPluginsOf(version: string): string[] {
  const minor = Math.max(Number(version.split('.')[1]), 33);
  const optional = Object.entries(OPTIONAL_PLUGINS).filter(([since]) => Number(since) <= minor);
  return [REQUIRED_PLUGINS, ...optional.map(([, names]) => names)].flatMap(words);
}

function pluginError({ name, disabled, configuration }: AdmissionPlugin, spec: HostedClusterSpec): string | undefined {
  const version = spec.release?.version ?? DEFAULT_RELEASE;
  const known = admissionPluginsOf(version);
  if (UNUSABLE_PLUGINS.has(name)) return `${name} ${UNUSABLE_PLUGINS.get(name)}`;
  if (!known.includes(name)) {
    const meant = nearMiss(name, known);
    return `${name} is not an admission plugin of Kubernetes ${version}: ${meant ? `did you mean ${meant}?` : 'remove it'}`;
  }
  if (name === 'PodSecurity' && (configuration ?? (disabled && spec.configuration?.apiServer?.podSecurity)))
    return 'PodSecurity is configured by configuration.apiServer.podSecurity: remove this entry';
  if (!disabled)
    return name === 'EventRateLimit' && !configuration ? `${name} needs its limits: set configuration` : undefined;
  const isNeeded = words(REQUIRED_PLUGINS).includes(name) || (spec.olm && PLACEMENT_PLUGINS.includes(name));
  return isNeeded ? `${name} guards the cluster, and cannot be switched off: remove this entry` : undefined;
}

function runtimeConfigError(key: string, isOn: boolean): string | undefined {
  if (!/^(api\/(all|ga|beta|alpha)|v1|[a-z0-9.-]+\/v\d+((alpha|beta)\d+)?)(\/[a-z]+)?$/.test(key))
    return `${quote(key)} is not an API version: write it as in storage.k8s.io/v1beta1`;
  return isOn || /alpha|beta/.test(key) ? undefined : `the control plane needs the stable APIs of ${key}: remove it`;
}

export const API_SERVER_RULES: readonly ClusterRule[] = [
  {
    code: 'admission-plugin',
    summary: 'Each admission plugin exists and is listed once, and none that guards the cluster is switched off.',
    reads: ['configuration', 'release', 'olm'],
    *check({ spec }) {
      const plugins = spec.configuration?.apiServer?.admissionPlugins ?? [];
      for (const [index, plugin] of plugins.entries()) {
        const isRepeated = plugins.findIndex(({ name }) => name === plugin.name) < index;
        const message = isRepeated ? `${plugin.name} is listed twice: remove one` : pluginError(plugin, spec);
        if (message) yield { path: [...PATH, 'admissionPlugins', index], message };
      }
    },
  },
  {
    code: 'runtime-config',
    summary: 'runtimeConfig names API versions, and switches off no stable one.',
    reads: ['configuration'],
    *check({ spec }) {
      for (const [key, isOn] of Object.entries(spec.configuration?.apiServer?.runtimeConfig ?? {})) {
        const message = runtimeConfigError(key, isOn);
        if (message) yield { path: [...PATH, 'runtimeConfig', key], message };
      }
    },
  },
  {
    code: 'audit-rule-repeated',
    summary: 'No group has two audit rules.',
    reads: ['configuration'],
    *check({ spec }) {
      const groups = spec.configuration?.apiServer?.audit?.customRules?.map(({ group }) => group) ?? [];
      for (const [index, group] of groups.entries()) {
        if (groups.indexOf(group) < index)
          yield {
            path: [...PATH, 'audit', 'customRules', index],
            message: `${quote(group)} has a rule already: remove one`,
          };
      }
    },
  },
  {
    code: 'tls-profile',
    summary: "A TLS profile has only its type's options, and ciphers that every listener can serve.",
    reads: ['configuration'],
    *check({ spec, operator }) {
      const profile = spec.configuration?.apiServer?.tlsSecurityProfile;
      const path = [...PATH, 'tlsSecurityProfile'];
      if (!profile || operator === 'Upstream') return;
      for (const type of ['Old', 'Intermediate', 'Modern', 'Custom']) {
        if (type.toLowerCase() in profile && (profile.type ?? 'Intermediate') !== type)
          yield { path: [...path, 'type'], message: `${type.toLowerCase()} is set, so type must be ${type}` };
      }
      for (const [index, name] of (profile.custom?.ciphers ?? []).entries()) {
        if (Object.hasOwn(CIPHERS, name) || TLS_13_CIPHERS.includes(name)) continue;
        const message = `${quote(name)} cannot be served: choose among ${Object.keys(CIPHERS).join(', ')}`;
        yield { path: [...path, 'custom', 'ciphers', index], message };
      }
      if (tlsSettingsOf(spec)?.ciphers?.includes(REQUIRED_CIPHER) === false)
        yield {
          path: [...path, 'custom', 'ciphers'],
          message: `HTTP/2 needs ${REQUIRED_CIPHER} below TLS 1.3: add it`,
        };
    },
  },
];
