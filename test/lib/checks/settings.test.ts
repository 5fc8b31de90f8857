import { gatesForKubelet } from '../../../lib/api/feature-gate-releases';
import { codesOf, expectOnly } from './problems';

const cluster = (spec: object) => ({
  apiVersion: 'hypershift-constructs.dev/v1beta1',
  kind: 'HostedCluster',
  metadata: { name: 'prod', namespace: 'clusters' },
  spec: { platform: { type: 'None' }, publishing: { nodePortAddress: '192.0.2.1' }, ...spec },
});
const withApiServer = (apiServer: object) => cluster({ configuration: { apiServer } });

describe('a feature gate', () => {
  const enabling = (gate: string, version: string, disabled: string[] = []) =>
    cluster({
      release: { version },
      configuration: { featureGate: { customNoUpgrade: { enabled: [gate], disabled } } },
    });

  test.each([
    ['ContainerStopSignal', '1.34.3', 'did you mean ContainerStopSignals?'],
    ['PodLifecycleSleepAction', '1.34.3', 'locked'],
    ['DevicePluginCDIDevices', '1.35.4', 'removed'],
    ['EnvFiles', '1.33.4', 'set release to 1.34 or later'],
  ])('%s is refused on %s', (gate, version, words) =>
    expectOnly(enabling(gate, version), 'feature-gate', 'enabled[0]', words),
  );

  test('that an upgrade locks is accepted before it', () =>
    expect(codesOf(enabling('PodLifecycleSleepAction', '1.33.4'))).toEqual([]));
  test('cannot be both on and off', () =>
    expectOnly(enabling('EnvFiles', '1.34.3', ['EnvFiles']), 'feature-gate', 'both'));

  test('is kept from an older kubelet that does not have it', () => {
    const gates = { EnvFiles: true, ContainerStopSignals: true };
    expect([gatesForKubelet(gates, '1.34.3'), gatesForKubelet(gates, '1.33.4')]).toEqual([
      gates,
      { ContainerStopSignals: true },
    ]);
  });
});

test.each([
  ['kube-apiserver', 'anonymous-auth', 'configuration.authentication'],
  ['kube-apiserver', 'authorization-mode', 'remove it'],
  ['kube-apiserver', 'authorization_mode', 'not the name of a flag'],
  ['kube-apiserver', 'v=1 --authorization-mode', 'not the name of a flag'],
  ['kube-apiserver', '--event-ttl', 'no dashes in front'],
  ['kube-apiserver', 'encryption-provider-config', 'secretEncryption'],
  ['kube-apiserver', 'disable-admission-plugins', 'admissionPlugins'],
  ['kube-controller-manager', 'leader-elect', 'remove it'],
  ['kube-scheduler', 'feature-gates', 'configuration.featureGate'],
  ['etcd', 'client-cert-auth', 'remove it'],
  ['etcd', 'unsafe-no-fsync', 'remove it'],
])('%s may not get %s', (component, flag, words) =>
  expectOnly(
    cluster({ configuration: { extraArgs: { [component]: { [flag]: 'false' } } } }),
    'extra-arg-reserved',
    words,
  ),
);

test.each([
  [{ admissionPlugins: [{ name: 'AlwaysPullImage' }] }, 'admission-plugin', 'did you mean AlwaysPullImages?'],
  [{ admissionPlugins: [{ name: 'NodeRestriction', disabled: true }] }, 'admission-plugin', 'cannot be switched off'],
  [{ admissionPlugins: [{ name: 'EventRateLimit' }] }, 'admission-plugin', 'set configuration'],
  [{ admissionPlugins: [{ name: 'PodSecurity', configuration: {} }] }, 'admission-plugin', 'podSecurity'],
  [{ runtimeConfig: { 'rbac.authorization.k8s.io/v1': false } }, 'runtime-config', 'stable'],
  [{ runtimeConfig: { 'a/v1=true,api/all': true } }, 'runtime-config', 'not an API version'],
  [{ tlsSecurityProfile: { modern: {} } }, 'tls-profile', 'type must be Modern'],
  [
    { tlsSecurityProfile: { type: 'Custom', custom: { ciphers: ['ECDHE-RSA-AES128-GCM-SHA256'] } } },
    'tls-profile',
    'ECDHE-ECDSA',
  ],
  [
    { audit: { customRules: ['None', 'Default'].map((profile) => ({ group: 'a', profile })) } },
    'audit-rule-repeated',
    'customRules[1]',
  ],
])('%j is refused', (apiServer, code, words) => expectOnly(withApiServer(apiServer), code, words));

test.each([
  [{ type: 'aescbc' }, 'makes its own key'],
  [{ type: 'kms' }, 'set kms'],
  [{ type: 'kms', kms: { provider: 'Custom' } }, 'image is required'],
  [{ type: 'kms', kms: { provider: 'Azure' } }, 'set azure'],
  [
    {
      type: 'kms',
      kms: { provider: 'Azure', azure: { activeKey: { keyVaultName: 'v', keyName: 'k', keyVersion: '1' } } },
    },
    'azure.json',
  ],
  [
    {
      type: 'kms',
      kms: {
        provider: 'AWS',
        image: 'a',
        aws: { region: 'us-east-1', activeKey: { arn: 'arn:k' }, auth: { awsKms: 'arn:r' } },
      },
    },
    'set issuerURL',
  ],
])('the secretEncryption %j is refused', (secretEncryption, words) =>
  expectOnly(cluster({ secretEncryption }), 'secret-encryption', words),
);
