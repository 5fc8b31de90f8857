import { KUBERNETES_COMPONENTS } from '../../api/names';
import { quote } from '../../util/problems';
import type { ClusterRule } from './rule';

type Component = (typeof KUBERNETES_COMPONENTS)[number];

/** Flags, in which `*` stands for any text, and the setting that takes their place. Without one, nothing may change them. */
type Reserved = readonly (readonly [flags: string, setting?: string])[];

const API = 'configuration.apiServer';

const KUBERNETES: Reserved = [
  ['feature-gates', 'configuration.featureGate'],
  ['emulat* min-compatibility-version', 'release'],
  ['tls-min-version tls-cipher-suites', `${API}.tlsSecurityProfile`],
  ['tls-*', `${API}.servingCerts`],
  ['service-cluster-ip-range cluster-cidr node-cidr-* allocate-node-cidrs', 'networking'],
  ['secure-port bind-address cert-dir *profiling client-ca-file requestheader-* help version'],
];

const CONTROLLER: Reserved = [...KUBERNETES, ['kubeconfig master authentication-* authorization-* leader-elect*']];

const RESERVED: Readonly<Record<Component, Reserved>> = {
  'kube-apiserver': [
    ...KUBERNETES,
    ['*admission*', `${API}.admissionPlugins`],
    ['runtime-config', `${API}.runtimeConfig`],
    ['max-requests-inflight max-mutating-requests-inflight request-timeout', `${API}.requests`],
    ['audit-webhook-config-file audit-webhook-mode audit-webhook-truncate-enabled', 'auditWebhook'],
    ['audit-policy-file audit-log-path', `${API}.audit`],
    ['encryption-*', 'secretEncryption'],
    [
      'anonymous-auth authentication-* oidc-* token-auth-file enable-bootstrap-token-auth',
      'configuration.authentication',
    ],
    ['service-account-issuer api-audiences', 'issuerURL'],
    ['service-account-signing-* service-account-key-file', 'serviceAccountSigningKey'],
    ['service-node-port-range', 'configuration.network'],
    ['advertise-address', 'networking.apiServer'],
    ['external-hostname', 'publishing'],
    ['etcd-servers* etcd-prefix etcd-*file storage-backend storage-media-type', 'etcd'],
    ['authorization-* service-account-lookup service-account-extend-token-expiration egress-selector-config-file'],
    ['kubelet-c* kubelet-preferred-address-types proxy-client-* endpoint-reconciler-type shutdown-* allow-privileged'],
    ['enable-logs-handler debug-socket-path'],
  ],
  'kube-controller-manager': [
    ...CONTROLLER,
    ['service-account-private-key-file', 'serviceAccountSigningKey'],
    ['cluster-name', 'infraID'],
    ['cloud-*', 'platform'],
    ['controllers use-service-account-credentials root-ca-file cluster-signing-*'],
  ],
  'kube-scheduler': [...CONTROLLER, ['config write-config-to']],
  etcd: [
    ['quota-backend-bytes snapshot-count', 'etcd.managed.storage.persistentVolume.size'],
    ['name *-dir config-file initial-* listen-* advertise-* discovery* force-new-cluster max-learners pre-vote'],
    ['*cert* *key-file *ca-file *auto-tls *skip-client-san* auth-token unsafe-* strict-reconfig-check logger'],
    ['enable-pprof enable-grpc-gateway help version'],
  ],
};

/** Why a component may not be given this flag, if it may not. */
export function extraArgError(component: Component, flag: string): string | undefined {
  // Kubernetes reads an underscore as a dash, which would get round the table.
  if (!/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(flag))
    return `${quote(flag)} is not the name of a flag: write it as in event-ttl, with no dashes in front and no value`;
  const covers = (flags: string): boolean =>
    new RegExp(`^(${flags.replaceAll('*', '.*').replaceAll(' ', '|')})$`).test(flag);
  const row = RESERVED[component].find(([flags]) => covers(flags));
  if (!row) return undefined;
  return row[1]
    ? `--${flag} belongs to the operator: use ${row[1]}`
    : `--${flag} belongs to the operator, as the control plane's safety rests on it: remove it`;
}

export const EXTRA_ARG_RULES: readonly ClusterRule[] = [
  {
    code: 'extra-arg-reserved',
    summary:
      'No extra argument is one that the operator sets, or one that weakens authentication, authorization or encryption.',
    reads: ['configuration'],
    *check({ spec }) {
      for (const component of KUBERNETES_COMPONENTS) {
        for (const flag of Object.keys(spec.configuration?.extraArgs?.[component] ?? {})) {
          const message = extraArgError(component, flag);
          if (message) yield { path: ['spec', 'configuration', 'extraArgs', component, flag], message };
        }
      }
    },
  },
];
