import { App } from 'cdk8s';
import { generateKeyPairSync, X509Certificate } from 'node:crypto';
import { HostedClusterStack } from '../../../lib/constructs/hosted-cluster-stack';
import { ManagementCluster } from '../../../lib/constructs/management-cluster';
import { hibernation } from '../../../src/control-plane-operator/features/day-two/hibernation';
import { Feature } from '../../../src/control-plane-operator/framework';
import { createAuthority, hostsOf, isSignedBy, issueCertificate } from '../../../src/pki';
import {
  ConfigMap,
  Deployment,
  Event,
  HostedCluster,
  HostedControlPlane,
  Namespace,
  Pod,
  Secret,
  Service,
  StatefulSet,
  encodeSecretData,
} from '../../../src/runtime';
import { describeWithApiServer, waitFor } from '../../support/api-server';
import { OperatorHarness } from './harness';

const onNodePorts = (address: string, port?: number) =>
  ['APIServer', 'OAuthServer', 'Konnectivity', 'Ignition'].map((service, index) => ({
    service,
    servicePublishingStrategy: { type: 'NodePort', nodePort: { address, port: index === 0 ? port : undefined } },
  }));

/** Holds up the teardown of any cluster whose name is in the set. */
const busy = new Set<string>();
const slowTeardown: Feature = {
  name: 'slow',
  teardown: async ({ name }) => (busy.has(name) ? 'Still busy.' : undefined),
};

jest.setTimeout(600_000);

describeWithApiServer('the operators', () => {
  let harness: OperatorHarness;
  beforeAll(
    async () =>
      void (harness = await OperatorHarness.start({ controlPlaneFeatures: () => [slowTeardown, hibernation()] })),
    300_000,
  );
  afterAll(() => harness?.stop());

  const inside = (cluster: string, name: string) => ({ namespace: `clusters-${cluster}`, name });
  const deployment = async (cluster: string, name: string) =>
    (await harness.admin.get(Deployment, inside(cluster, name)))!;
  const argsOf = async (cluster: string, name: string) =>
    (await deployment(cluster, name)).spec!.template.spec!.containers[0].args;
  const apiCertificate = async (cluster: string) =>
    (await harness.secretValue(`clusters-${cluster}`, 'kube-apiserver-serving', 'tls.crt'))!;
  const published = async (cluster: string) =>
    JSON.parse((await harness.secretValue('clusters', `${cluster}-admin-kubeconfig`, 'kubeconfig'))!).clusters[0]
      .cluster;
  const patch = (name: string, spec: object) =>
    harness.admin.patch(HostedCluster, { name, namespace: 'clusters' }, { spec });
  const userSecret = (name: string, values: Record<string, string>) =>
    harness.admin.apply({ ...Secret.type, metadata: { name, namespace: 'clusters' }, data: encodeSecretData(values) });
  const exportsOf = async (cluster: string) =>
    (await harness.admin.list(Secret, { namespace: 'clusters' })).filter(({ metadata }) =>
      metadata.name.startsWith(`${cluster}-`),
    );
  const stack = (name: string) => {
    const props = {
      platform: { type: 'None' },
      controllerAvailabilityPolicy: 'SingleReplica',
      publishing: { nodePortAddress: '192.0.2.1' },
      deletionProtection: false,
    } as const;
    return new HostedClusterStack(new App(), name, {
      management: ManagementCluster.fromAttributes(),
      ...props,
    }).toJson();
  };

  describe('with a settled cluster', () => {
    const networking = { serviceNetwork: [{ cidr: '10.96.0.0/12' }] };
    beforeAll(async () => {
      await harness.applyCluster('main', {
        networking,
        sizing: { class: 'Medium' },
        services: onNodePorts('API.Example.com'),
      });
      await harness.settled('main');
    });
    afterAll(() => harness.deleteCluster('main'));

    test("the API's certificate holds the in-cluster names, the first service address and the published name", async () => {
      const names = [
        'kubernetes',
        'kubernetes.default',
        'kubernetes.default.svc',
        'kubernetes.default.svc.cluster.local',
      ];
      const hosts = hostsOf(await apiCertificate('main'));
      expect(hosts).toEqual(expect.arrayContaining([...names, '10.96.0.1', 'api.example.com']));
      expect(hosts.join()).not.toContain('clusters-main');
    });

    test('nothing is written after a restart, or for a name in another letter case', async () => {
      await harness.quiet();
      harness.writes.length = 0;
      harness.restartOperators();
      await harness.quiet(3000);
      expect(harness.writes).toEqual([]);

      await patch('main', { services: onNodePorts('api.EXAMPLE.com') });
      await harness.settled('main');
      await harness.quiet();
      expect(harness.writes.filter((write) => !write.endsWith('/hostedclusters/main/status'))).toEqual([]);
    });

    test('a name with a port is refused, and what runs stays as it is', async () => {
      await expect(
        patch('main', { services: onNodePorts('api.example.com:6443') }).then(() =>
          harness.condition('main', 'ValidConfiguration', 'False'),
        ),
      ).resolves.toMatchObject({
        message: expect.stringContaining('no port'),
      });
      await harness.condition('main', 'Available', 'True');
      expect((await published('main')).server).toMatch(/^https:\/\/api\.example\.com:\d{5}$/);
    });

    test('a new address gives a new certificate under the same CA, a new kubeconfig and new pods', async () => {
      const [trusted, before] = [
        (await published('main'))['certificate-authority-data'],
        await deployment('main', 'kube-apiserver'),
      ];
      await patch('main', { services: onNodePorts('fd00::10', 30443) });
      await waitFor('the kubeconfig', async () => (await published('main')).server === 'https://[fd00::10]:30443');
      await harness.settled('main');
      const certificate = await apiCertificate('main');
      expect(new X509Certificate(certificate).checkIP('fd00::10')).toBeDefined();
      expect(hostsOf(certificate)).not.toContain('api.example.com');
      expect((await published('main'))['certificate-authority-data']).toBe(trusted);
      expect(isSignedBy(certificate, atob(trusted))).toBe(true);
      expect((await deployment('main', 'kube-apiserver')).spec!.template.metadata).not.toEqual(
        before.spec!.template.metadata,
      );
      expect((await deployment('main', 'kube-scheduler')).metadata.generation).toBe(1);
    });

    test('while it is paused nothing is changed or repaired, and at the given time that resumes', async () => {
      await patch('main', { pausedUntil: 'true', nodeSelector: { pool: 'a' } });
      await harness.condition('main', 'ReconciliationActive', 'False');
      await harness.quiet();
      await harness.admin.delete(Deployment, inside('main', 'kube-scheduler'));
      await harness.quiet();
      expect(await deployment('main', 'kube-scheduler')).toBeUndefined();
      expect((await deployment('main', 'control-plane-operator')).spec!.template.spec!.nodeSelector).toBeUndefined();

      await patch('main', { pausedUntil: new Date(Date.now() + 1500).toISOString() });
      await harness.condition('main', 'ReconciliationActive', 'True');
      await harness.settled('main');
      expect((await deployment('main', 'kube-scheduler')).spec!.template.spec!.nodeSelector).toEqual({ pool: 'a' });
    });

    test('an upgrade reaches the controllers only after the API server, and mirrors and overrides apply', async () => {
      const image = async (name: string) => (await deployment('main', name)).spec!.template.spec!.containers[0].image;
      harness.held.add('clusters-main/kube-apiserver');
      await patch('main', {
        imageContentSources: [{ source: 'registry.k8s.io', mirrors: ['mirror.example.com/k8s'] }],
        release: { images: { 'kube-scheduler': 'example.com/scheduler:mine' } },
      });
      await waitFor('the API server', async () =>
        (await image('kube-apiserver'))!.startsWith('mirror.example.com/k8s/'),
      );
      await harness.quiet();
      expect(await image('kube-scheduler')).toMatch(/^registry\.k8s\.io/);
      expect((await harness.condition('main', 'Progressing', 'True')).message).toContain('waiting for kube-apiserver');
      harness.release('clusters-main/kube-apiserver');
      await harness.settled('main');
      expect(await image('kube-scheduler')).toBe('example.com/scheduler:mine');
    });

    test('a damaged leaf is issued again, but a lost or damaged CA is reported and never replaced', async () => {
      const { admin } = harness;
      await admin.patch(Secret, inside('main', 'etcd-client'), { stringData: { 'tls.key': 'junk' } });
      await waitFor(
        'a new key',
        async () => (await harness.secretValue('clusters-main', 'etcd-client', 'tls.key')) !== 'junk',
      );

      const backup = (await admin.get(Secret, inside('main', 'root-ca')))!;
      const certificate = await apiCertificate('main');
      await admin.patch(Secret, backup.metadata, { stringData: { 'tls.key': 'junk' } });
      expect((await harness.condition('main', 'Degraded', 'True')).message).toContain('root-ca is damaged');
      await admin.delete(Secret, backup.metadata);
      await admin.delete(ConfigMap, inside('main', 'cluster-record'));
      harness.restartOperators();
      await waitFor('the report', async () =>
        (await harness.condition('main', 'Degraded', 'True')).message.includes('are gone'),
      );
      await harness.quiet();
      expect(await admin.get(Secret, backup.metadata)).toBeUndefined();

      await admin.create({ ...backup, metadata: { ...inside('main', 'root-ca'), labels: backup.metadata.labels } });
      await harness.settled('main');
      expect(await apiCertificate('main')).toBe(certificate);
      const events = await admin.list(Event, { namespace: 'clusters' });
      expect(events).toContainEqual(
        expect.objectContaining({ type: 'Warning', message: expect.stringContaining('damaged') }),
      );
    });

    test('a control plane operator has rights in its own namespace only', async () => {
      const can = (...what: string[]) =>
        harness.server
          .kubectl(['auth', 'can-i', ...what, '--as=system:serviceaccount:clusters-main:control-plane-operator'])
          .then(
            () => true,
            () => false,
          );
      const asked = [
        can('get', 'secrets', '-n', 'clusters-main'),
        can('get', 'secrets', '-n', 'clusters'),
        can('list', 'namespaces'),
      ];
      expect(await Promise.all(asked)).toEqual([true, false, false]);
    });

    test('deletion waits for the teardown, also while paused', async () => {
      busy.add('main');
      await patch('main', { pausedUntil: 'true' });
      await harness.admin.delete(HostedCluster, { name: 'main', namespace: 'clusters' });
      await waitFor('the teardown', async () =>
        (await harness.condition('main', 'Progressing', 'True')).message.includes('Still busy.'),
      );
      expect(await deployment('main', 'kube-apiserver')).toBeDefined();
      busy.delete('main');
      await harness.deleteCluster('main');
      expect(await harness.admin.get(Namespace, { name: 'clusters-main' })).toBeUndefined();
      expect(await exportsOf('main')).toEqual([]);
    });
  });

  test("a lone etcd member's address, not its readiness, starts the API server", async () => {
    harness.held.add('clusters-early/etcd');
    await harness.applyCluster('early');
    await waitFor('etcd', () => harness.admin.get(StatefulSet, inside('early', 'etcd')));
    const metadata = { ...inside('early', 'etcd-0'), labels: { app: 'etcd' } };
    const { spec } = (await harness.admin.get(StatefulSet, inside('early', 'etcd')))!.spec!.template;
    const containers = [{ ...spec!.containers[0], volumeMounts: [] }];
    await harness.admin.create({ ...Pod.type, metadata, spec: { ...spec, containers } });
    await harness.quiet();
    expect(await deployment('early', 'kube-apiserver')).toBeUndefined();

    await harness.admin.patch(Pod, metadata, { status: { podIP: '192.0.2.7' } }, 'status');
    const started = await waitFor('the API server', () => deployment('early', 'kube-apiserver'));
    const { clusterIP } = (await harness.admin.get(Service, inside('early', 'etcd-client')))!.spec!;
    expect(started!.spec!.template.spec!.hostAliases).toEqual([{ ip: clusterIP, hostnames: ['etcd-client'] }]);
    await harness.condition('early', 'Available', 'False');
    await harness.deleteCluster('early');
  });

  test('a cluster that is declared asleep waits for nothing, and starts when woken', async () => {
    await harness.applyCluster('asleep', { hibernate: true });
    await harness.condition('asleep', 'Hibernated', 'True');
    await harness.quiet();
    expect((await deployment('asleep', 'kube-apiserver'))?.spec?.replicas).toBe(0);
    await harness.condition('asleep', 'Progressing', 'False');
    await patch('asleep', { hibernate: false });
    await harness.settled('asleep');
    await harness.deleteCluster('asleep');
  });

  test('the default infraID fits the labels of Google Cloud, however long the name', async () => {
    const name = 'long-'.repeat(9) + 'name';
    const gcp = { endpointAccess: 'Private', project: 'example-project', region: 'us-central1' };
    await harness.applyCluster(name, { platform: { type: 'GCP', gcp }, publishing: {} });
    const hcp = await waitFor('the control plane', () => harness.admin.get(HostedControlPlane, inside(name, name)));
    expect(hcp!.spec.infraID).toMatch(/^clusters-long-.{20,36}$/);
    await harness.deleteCluster(name);
  });

  test("a highly available cluster with the user's own keys, beside an invalid one", async () => {
    await harness.applyCluster('bad', { configuration: { network: { serviceNodePortRange: '32000-31000' } } });
    await harness.applyCluster('ha', {
      controllerAvailabilityPolicy: 'HighlyAvailable',
      issuerURL: 'https://issuer.example.com/$(HOME)',
      serviceAccountSigningKey: { name: 'signing' },
      pullSecret: { name: 'pull' },
    });
    expect((await harness.condition('bad', 'ValidConfiguration', 'False')).message).toMatch(
      /32000-31000.*node-port-out-of-range/,
    );
    expect(await harness.admin.get(Namespace, { name: 'clusters-bad' })).toBeUndefined();
    await userSecret('pull', { wrong: '{}' });
    const missing = /pull has no key \.dockerconfigjson.*\n.*signing does not exist/;
    await waitFor('both problems', async () =>
      missing.test((await harness.condition('ha', 'ValidConfiguration', 'False')).message),
    );

    const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
      type: 'sec1',
      format: 'pem',
    }) as string;
    await Promise.all([userSecret('signing', { key }), userSecret('pull', { '.dockerconfigjson': '{"auths":{}}' })]);
    await harness.settled('ha');
    expect(await harness.secretValue('clusters-ha', 'user-signing', 'key')).toBe(key);
    expect(await harness.secretValue('clusters-ha', 'sa-signing-key', 'key')).toBe(key);
    expect(await argsOf('ha', 'kube-apiserver')).toContain(
      '--service-account-issuer=https://issuer.example.com/$$(HOME)',
    );

    const contents = await harness.contentsOf('clusters-ha');
    const replicas = { etcd: 3, 'kube-apiserver': 3, 'kube-controller-manager': 2, 'kube-scheduler': 2 };
    for (const [name, count] of Object.entries(replicas)) {
      const [workload, budget] = [/Deployment|StatefulSet/, /PodDisruptionBudget/].map(
        (kind) => contents.find((object) => kind.test(object.kind) && object.metadata.name === name) as any,
      );
      expect(workload.spec.replicas).toBe(count);
      expect(workload.spec.template.spec).toMatchObject({
        imagePullSecrets: [{ name: 'pull-secret' }],
        automountServiceAccountToken: false,
      });
      expect(workload.spec.template.spec.topologySpreadConstraints).toHaveLength(2);
      expect(budget.spec).toMatchObject({ maxUnavailable: 1, selector: workload.spec.selector });
    }
    await Promise.all([harness.deleteCluster('ha'), harness.deleteCluster('bad')]);
  });

  test("a user's serving certificate is trusted by the kubeconfig, and refused if it covers the name that nodes dial", async () => {
    const ca = await createAuthority('company');
    const serve = async (host: string) => {
      const { cert, key } = await issueCertificate(ca, { commonName: 'api', usages: ['server'], hosts: [host] });
      await userSecret('serving', { 'tls.crt': cert, 'tls.key': key });
      return cert;
    };
    const cert = await serve('*.example.com');
    await harness.applyCluster('named', {
      platform: { type: 'AWS', aws: { region: 'us-east-1', endpointAccess: 'PublicAndPrivate' } },
      publishing: { externalDnsDomain: 'example.com' },
      configuration: {
        apiServer: { servingCerts: { namedCertificates: [{ servingCertificate: { name: 'serving' } }] } },
      },
    });
    await harness.settled('named');
    expect(atob((await published('named'))['certificate-authority-data'])).toContain(cert);
    expect(await argsOf('named', 'kube-apiserver')).toContainEqual(
      expect.stringMatching(/^--tls-sni-cert-key=.*:\*\.example\.com$/),
    );

    await serve('*.named.hypershift.local');
    expect((await harness.condition('named', 'NamedCertificatesValid', 'False')).message).toMatch(
      /it covers api\.named\.hypershift\.local.*The last good one is served/,
    );
    expect((await deployment('named', 'kube-apiserver')).metadata.generation).toBe(1);
    await harness.deleteCluster('named');
  });

  test('a namespace or Secret that belongs to something else is neither adopted nor removed', async () => {
    const { admin } = harness;
    for (const name of ['clusters-taken', 'clusters-a']) await admin.apply({ ...Namespace.type, metadata: { name } });
    await harness.applyCluster('taken');
    expect(await harness.condition('taken', 'ValidConfiguration', 'False')).toMatchObject({ reason: 'NamespaceTaken' });
    await harness.deleteCluster('taken');
    expect(await harness.contentsOf('clusters-taken')).toEqual([]);
    expect((await admin.get(Namespace, { name: 'clusters-taken' }))!.metadata.deletionTimestamp).toBeUndefined();

    // Both map to the namespace clusters-a-b.
    await userSecret('a-b-admin-kubeconfig', { kubeconfig: 'mine' });
    await harness.applyCluster('a-b');
    expect((await harness.condition('a-b', 'Degraded', 'True')).message).toContain('is in the way');
    await harness.applyCluster('b', {}, 'clusters-a');
    expect(await harness.condition('b', 'ValidConfiguration', 'False', 'clusters-a')).toMatchObject({
      reason: 'NamespaceTaken',
    });
    await harness.deleteCluster('b', 'clusters-a');
    expect(await admin.list(HostedControlPlane, { namespace: 'clusters-a-b' })).toMatchObject([
      { metadata: { name: 'a-b' } },
    ]);
    await harness.deleteCluster('a-b');
    expect(await harness.secretValue('clusters', 'a-b-admin-kubeconfig', 'kubeconfig')).toBe('mine');
  });

  test('killing the operators after every single write only delays creation and deletion', async () => {
    const manifests = stack('killed');
    harness.writes.length = 0;
    harness.killAfterEachWrite = true;
    try {
      for (const object of manifests) await harness.admin.apply(object);
      await harness.settled('killed');
      expect(
        isSignedBy(await apiCertificate('killed'), atob((await published('killed'))['certificate-authority-data'])),
      ).toBe(true);
      await harness.deleteCluster('killed');
    } finally {
      harness.killAfterEachWrite = false;
    }
    expect(harness.writes.length).toBeGreaterThan(80);
    // The namespace and its edge are the stack's, and only they remain.
    const names = (objects: any[]) => objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`).sort();
    const theirs = manifests.filter(({ metadata }) => metadata.namespace === 'clusters-killed');
    expect(names(await harness.contentsOf('clusters-killed'))).toEqual(names(theirs));
    expect(await exportsOf('killed')).toEqual([]);
  });

  test("deletion leaves nothing, in whatever order a cluster's manifests go", async () => {
    const orders = [
      'Namespace HostedCluster',
      'HostedCluster Namespace',
      'Service HostedControlPlane HostedCluster Namespace',
    ];
    const run = async (order: string, index: number) => {
      const [name, manifests] = [`order-${index}`, stack(`order-${index}`)];
      // The HostedCluster first: it must wait for its namespace.
      for (const object of manifests.toSorted(
        (a, b) => Number(b.kind === 'HostedCluster') - Number(a.kind === 'HostedCluster'),
      )) {
        await harness.admin.apply(object);
      }
      await harness.settled(name);
      const hcp = { ...HostedControlPlane.type, metadata: inside(name, name) };
      for (const kind of order.split(' ')) {
        for (const object of [...manifests, hcp].filter((candidate) => candidate.kind === kind)) {
          await harness.admin.delete(await harness.admin.kindOf(object), object.metadata);
        }
        await harness.quiet(200);
      }
      await harness.deleteCluster(name);
      await waitFor(
        'the namespace to go',
        async () => !(await harness.admin.get(Namespace, { name: `clusters-${name}` })),
      );
      expect(await exportsOf(name)).toEqual([]);
    };
    await Promise.all(orders.map(run));
  });

  test('a cluster whose namespace was deleted does not start afresh with new keys', async () => {
    await harness.applyCluster('lost', { services: onNodePorts('192.0.2.1') });
    await harness.settled('lost');
    const before = await published('lost');
    await harness.admin.delete(Namespace, { name: 'clusters-lost' });
    const reported = async () =>
      (await harness.condition('lost', 'Degraded', 'True')).message.includes('Restore them from a backup');
    await waitFor(
      'the report',
      async () => (await reported()) && harness.admin.get(Service, inside('lost', 'etcd-client')),
    );
    await harness.condition('lost', 'Available', 'False');
    expect(await harness.admin.get(StatefulSet, inside('lost', 'etcd'))).toBeUndefined();
    expect(await published('lost')).toEqual(before);
    await harness.deleteCluster('lost');
  });

  describe('admission', () => {
    const route = (service: string, hostname?: string) => ({
      service,
      servicePublishingStrategy: { type: 'Route', route: { hostname } },
    });
    const routes = ['APIServer', 'OAuthServer', 'Konnectivity', 'Ignition'].map((service) => route(service));
    const balanced = { service: 'APIServer', servicePublishingStrategy: { type: 'LoadBalancer' } };
    const aws = (endpointAccess: string) => ({ type: 'AWS', aws: { endpointAccess } });

    test.each([
      [{ services: [...routes, route('Ignition')] }, 'exactly one entry'],
      [{ services: routes.slice(1) }, 'exactly one entry'],
      [
        { services: [route('APIServer', 'a.example.com'), route('OAuthServer', 'A.example.com'), ...routes.slice(2)] },
        'same hostname',
      ],
      [
        { services: [{ ...balanced, servicePublishingStrategy: { type: 'NodePort' } }, ...routes.slice(1)] },
        'NodePort needs',
      ],
      [
        { platform: aws('Public'), services: onNodePorts('192.0.2.1') },
        'on AWS, publish APIServer by Route or LoadBalancer',
      ],
      [
        { platform: aws('Private'), services: [balanced, ...routes.slice(1)] },
        'a Private cluster publishes APIServer by Route',
      ],
      [{ serviceAccountSigningKey: { name: 'key' } }, 'spec.issuerURL'],
    ])('refuses a wrong cluster, case %#', async (spec, message) => {
      await expect(harness.applyCluster('refused', spec)).rejects.toThrow(message);
    });

    test('refuses changes to what a cluster cannot change, and takes a default that is written out', async () => {
      await harness.applyCluster('fixed', { pausedUntil: 'true', services: onNodePorts('192.0.2.1') });
      const refusals = {
        'spec.issuerURL': { issuerURL: 'https://other.example.com' },
        'spec.networking.serviceNetwork': { networking: { serviceNetwork: [{ cidr: '10.0.0.0/16' }] } },
        'persistentVolume.storageClassName': {
          etcd: { managed: { storage: { persistentVolume: { storageClassName: 'fast' } } } },
        },
        'type of a strategy': { services: routes },
      };
      for (const [message, spec] of Object.entries(refusals))
        await expect(patch('fixed', spec)).rejects.toThrow(message);
      await patch('fixed', { issuerURL: 'https://kubernetes.default.svc', networking: {} });
      await patch('fixed', { controllerAvailabilityPolicy: null });
      await expect(patch('fixed', { controllerAvailabilityPolicy: 'SingleReplica' })).rejects.toThrow(
        'spec.controllerAvailabilityPolicy',
      );
      expect(await harness.server.kubectl(['get', 'hostedclusters', '-A'])).toMatch(
        /VALID +VERSION +PLATFORM +AVAILABLE/,
      );
    });
  });
});
