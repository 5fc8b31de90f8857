import { createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import { extraArgError } from '../../../../lib/checks/rules/extra-args';
import { auditSinkIn } from '../../../../src/contracts/audit-kubeconfig';
import { encryptionKeysIn } from '../../../../src/control-plane-operator/core/encryption';
import { encryptionKeyRotation } from '../../../../src/control-plane-operator/features/day-two/encryption-key';
import { kmsToken } from '../../../../src/control-plane-operator/features/day-two/kms-token';
import { signingKeyRotation } from '../../../../src/control-plane-operator/features/pki/signing-key-rotation';
import { lastError } from '../../../../src/control-plane-operator/framework/pod-summary';
import { renderWorkload } from '../../../../src/control-plane-operator/framework/workload';
import { encodeSecretData, secretValue } from '../../../../src/runtime';
import { SIGNING_KEY } from '../../../support/signing-key';
import { InMemoryControlPlane } from '../in-memory';

const issuerURL = 'https://issuer.example.com';

/** The pod of a component, as if every Secret and ConfigMap that it mounts existed. */
function podOf(plane: InMemoryControlPlane, name: string) {
  const cp = plane.describe();
  for (const cache of [cp.secrets, cp.configMaps]) {
    const { get } = cache;
    Object.assign(cache, { get: (wanted: string) => get(wanted) ?? { metadata: { name: wanted }, data: {} } });
  }
  const component = cp.features.flatMap(({ components = [] }) => components).find((each) => each.name === name)!;
  return renderWorkload(component, cp).spec.template.spec;
}

test('every flag that the operator sets is refused as an extra argument', async () => {
  const apiServer = {
    tlsSecurityProfile: { type: 'Old' },
    podSecurity: {},
    admissionPlugins: [{ name: 'Priority', disabled: true }],
    runtimeConfig: { 'api/beta': true },
    requests: { maxInflight: 1, maxMutatingInflight: 1, timeout: '1m' },
  };
  const featureGate = { customNoUpgrade: { enabled: ['EnvFiles'] } };
  const plane = await new InMemoryControlPlane({ configuration: { apiServer, featureGate } }).makeKeys();
  for (const component of ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] as const) {
    const flags = podOf(plane, component).containers[0].args!.map((arg) => arg.slice(2).split('=')[0]);
    expect(flags.filter((flag) => !extraArgError(component, flag))).toEqual([]);
  }
});

test('etcd allows two learners while it grows, and afterwards, when it replays its log', async () => {
  const plane = await new InMemoryControlPlane().makeKeys();
  for (const growth of ['Alone', 'Joining', undefined] as const) {
    await plane.describe().updateRecord({ growth });
    expect(plane.describe().record().growth).toBe(growth);
    expect(podOf(plane, 'etcd').containers[0].env).toContainEqual({ name: 'ETCD_MAX_LEARNERS', value: '2' });
  }
});

test('the kubelet expands no variable in an extra argument', async () => {
  const plane = await new InMemoryControlPlane({
    configuration: { extraArgs: { etcd: { 'log-outputs': '$(POD_NAME)' } } },
  }).makeKeys();
  expect(podOf(plane, 'etcd').containers[0].args).toContain('--log-outputs=$$(POD_NAME)');
});

test.each([
  ['Usage:\n  kube-apiserver [flags]\nError: unknown flag: --x\n', 'Error: unknown flag: --x'],
  ['flag provided but not defined: -x\nUsage:\n\n  etcd [flags]\n', 'flag provided but not defined: -x'],
  [
    'E0101 10:00:00.000001       1 run.go:72] "command failed" err="bad"\nI0101 10:00:00.1 1 a.go:1] bye',
    '"command failed" err="bad"',
  ],
  ['', ''],
])('the error in %j is quoted', (log, quoted) => expect(lastError(log)).toBe(quoted));

describe('a KMS', () => {
  const onAws = (arn: string) => ({
    issuerURL,
    secretEncryption: {
      type: 'kms',
      kms: {
        provider: 'AWS',
        image: 'example.com/kms',
        aws: { region: 'us-east-1', activeKey: { arn }, auth: { awsKms: 'arn:role' } },
      },
    },
  });
  const keysOf = (plane: InMemoryControlPlane) =>
    encryptionKeysIn(plane.objects.get('Secret/secret-encryption')).map(
      ({ plugin }) => (plugin?.key as any)?.arn ?? 'own',
    );
  const advance = (plane: InMemoryControlPlane) => plane.reconcile(encryptionKeyRotation()).catch(() => undefined);

  test('is used from the start, and can be corrected while it has never worked', async () => {
    const plane = await new InMemoryControlPlane(onAws('arn:wrong')).makeKeys();
    expect(keysOf(plane)).toEqual(['arn:wrong']);
    plane.spec = onAws('arn:right');
    await advance(plane);
    expect(keysOf(plane)).toEqual(['arn:right']);
  });

  test.each([{ version: '1.34.3' }, { restore: { name: 'a', state: 'Completed' as const } }])(
    'is kept beside the new one after %j',
    async (past) => {
      const plane = await new InMemoryControlPlane(onAws('arn:old')).makeKeys();
      await plane.describe().updateRecord(past);
      plane.spec = onAws('arn:new');
      await advance(plane);
      expect(keysOf(plane)).toEqual(['arn:old', 'arn:new']);
      expect(podOf(plane, 'kube-apiserver').initContainers!.map(({ args }) => args![0])).toEqual([
        '--key=arn:old',
        '--key=arn:new',
      ]);
      plane.spec = onAws('arn:old');
      await advance(plane);
      expect(keysOf(plane)).toEqual(['arn:old']);
    },
  );

  test("is signed in to with a token of the cluster's issuer, whose subject no service account has", () => {
    const [header, claims, signature] = kmsToken(SIGNING_KEY, issuerURL, 1000).split('.');
    expect(
      verify(
        'sha256',
        Buffer.from(`${header}.${claims}`),
        createPublicKey(SIGNING_KEY),
        Buffer.from(signature, 'base64url'),
      ),
    ).toBe(true);
    expect(JSON.parse(Buffer.from(claims, 'base64url').toString())).toMatchObject({
      iss: issuerURL,
      sub: expect.not.stringMatching(/^system:serviceaccount:/),
      exp: 1000 + 12 * 3600,
    });
  });
});

test('when the user replaces their signing key, the old one stays trusted', async () => {
  const plane = new InMemoryControlPlane({ issuerURL, serviceAccountSigningKey: { name: 'key' } });
  const give = (key: string) =>
    plane.put({ kind: 'Secret', metadata: { name: 'user-key' }, data: encodeSecretData({ key }) });
  give(SIGNING_KEY);
  await plane.makeKeys();
  give('not a key');
  await expect(plane.reconcile(signingKeyRotation())).rejects.toThrow('holds no key to sign with');

  const next = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  }) as string;
  give(next);
  expect(await plane.reconcile(signingKeyRotation(), 'SigningKeysRotating')).toMatchObject({ reason: 'TrustingNew' });
  const stored = plane.objects.get('Secret/sa-signing-key');
  expect([secretValue(stored, 'key'), secretValue(stored, 'next')]).toEqual([SIGNING_KEY, next]);
  expect(
    podOf(plane, 'kube-apiserver').containers[0].args!.filter((arg) => arg.startsWith('--service-account-key-file')),
  ).toHaveLength(2);
});

test.each([
  ['exec: { command: sh }', 'has exec'],
  ['tokenFile: /etc/hsc/secrets/sa-signing-key/key', 'has tokenFile'],
  ['token: [planted', 'is not YAML'],
])("an audit webhook's kubeconfig with %s is refused", (user, words) => {
  const text = `clusters: [{ cluster: { server: 'https://sink.example.com' } }]\nusers: [{ user: { ${user} } }]`;
  expect(() => auditSinkIn(text, 'sink')).toThrow(words);
  expect(() => auditSinkIn(text, 'sink')).not.toThrow('planted');
});
