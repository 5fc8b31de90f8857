import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:tls';
import { dashboard } from '../../../lib/constructs/dashboard';
import { ADDRESSES, describeWithLab, IMAGES, Lab, LAB_TIMEOUT_MS, startLab, Worker } from '../../lab';
import { change, sequence } from '../../lab/day-two/steps';
import { Writer } from '../../lab/day-two/writer';
import { applyCluster, CLUSTERS_NAMESPACE, installOperator, LabCluster } from '../../lab/hosted-clusters';
import { MONITORING_CRDS, startPrometheus } from '../../lab/settings/prometheus';
import { applyPool, withWorkers } from '../../lab/workers';

const step = sequence();
const GATE = 'ContainerStopSignals';

const SINK = `require('http').createServer((request, response) => {
  if (request.headers.authorization !== 'Bearer sink-token') return response.writeHead(401).end();
  request.pipe(require('fs').createWriteStream(process.argv[1], { flags: 'a' })).on('close', () => response.end());
}).listen(8400)`;

const SINK_KUBECONFIG = `
clusters: [{ name: sink, cluster: { server: 'http://${ADDRESSES.node}:8400/events' } }]
users: [{ name: api, user: { token: sink-token } }]
contexts: [{ name: audit, context: { cluster: sink, user: api } }]
current-context: audit`;

const SETTINGS = {
  auditWebhook: { name: 'audit-sink' },
  configuration: {
    featureGate: { featureSet: 'CustomNoUpgrade', customNoUpgrade: { enabled: [GATE] } },
    apiServer: {
      audit: {
        profile: 'AllRequestBodies',
        customRules: [{ group: 'system:serviceaccounts:default', profile: 'None' }],
      },
      tlsSecurityProfile: { type: 'Modern' },
      admissionPlugins: [
        { name: 'LimitPodHardAntiAffinityTopology' },
        { name: 'DefaultTolerationSeconds', disabled: true },
        { name: 'PodNodeSelector', configuration: { podNodeSelectorPluginConfig: { pinned: 'tier=web' } } },
      ],
      podSecurity: { enforce: 'baseline', exemptNamespaces: ['lab-network'] },
      runtimeConfig: { 'storage.k8s.io/v1beta1': true },
      requests: { maxInflight: 40, maxMutatingInflight: 20, timeout: '45s' },
    },
    extraArgs: {
      'kube-apiserver': { 'strict-transport-security-directives': 'max-age=60' },
      'kube-scheduler': { v: '1' },
    },
  },
};

describeWithLab('the settings of a production cluster', () => {
  let lab: Lab;
  let cluster: LabCluster;
  let writer: Writer;
  let worker: Worker;
  let sink: { stop(): void };
  let prometheus: Awaited<ReturnType<typeof startPrometheus>>;

  beforeAll(async () => {
    lab = await startLab();
    await lab.applyCrds(MONITORING_CRDS);
    await installOperator(lab, { operator: { type: 'BuiltIn', image: IMAGES.project, replicas: 1, monitoring: {} } });
    sink = lab.startDaemon('audit-sink', process.execPath, ['-e', SINK, lab.path('sink.log')]);
    const metadata = { name: 'audit-sink', namespace: CLUSTERS_NAMESPACE };
    await lab.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata,
      stringData: { 'webhook-kubeconfig': SINK_KUBECONFIG },
    });
    cluster = await applyCluster(lab, 'settings', { ...SETTINGS, ...(await withWorkers(lab)) });
    await cluster.waitUntilSettled();
    await cluster.waitFor('the default service account', () => cluster.kubectl(['get', 'serviceaccount', 'default']));
    writer = await Writer.start(cluster);
  }, LAB_TIMEOUT_MS);

  afterAll(async () => {
    await Promise.all([writer?.stop(), worker?.stop(), prometheus?.stop()]);
    sink?.stop();
    await cluster?.delete();
    await lab?.stop();
  }, LAB_TIMEOUT_MS);

  const tryPod = (spec: object, namespace = 'default') => {
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'trial', namespace },
      spec: { containers: [{ name: 'main', image: 'any' }], ...spec },
    };
    return cluster.kubectl(['create', '--dry-run=server', '-o', 'json', '-f', '-'], { input: JSON.stringify(pod) });
  };

  step('admission plugins, Pod Security, API groups, limits and extra arguments take effect', async () => {
    const term = { topologyKey: 'topology.kubernetes.io/zone', labelSelector: {} };
    const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
    await expect(tryPod({ affinity })).rejects.toThrow('only key kubernetes.io/hostname is allowed');
    await expect(tryPod({ hostNetwork: true })).rejects.toThrow('violates PodSecurity "baseline');
    expect(JSON.parse(await tryPod({ hostNetwork: true }, 'kube-system')).spec.tolerations).toBeUndefined();
    await cluster.kubectl(['create', 'namespace', 'pinned']);
    await cluster.waitFor('its service account', () => tryPod({}, 'pinned'));
    await expect(tryPod({ nodeSelector: { tier: 'db' } }, 'pinned')).rejects.toThrow('namespace whitelist');
    expect(await cluster.kubectl(['api-versions'])).toContain('storage.k8s.io/v1beta1');

    const seats = [
      ...(await cluster.kubectl(['get', '--raw=/metrics'])).matchAll(
        /^apiserver_flowcontrol_nominal_limit_seats\S+ (\d+)/gm,
      ),
    ];
    // 60 in all, and each priority level rounds its share up.
    expect(seats.reduce((sum, [, count]) => sum + Number(count), 0)).toBeLessThan(60 + seats.length);
    expect(await lab.shell('kubectl --kubeconfig="$1" get --raw=/version -v=8 2>&1', cluster.kubeconfigPath)).toContain(
      'max-age=60',
    );
  });

  step("the audit log and its webhook get bodies, but no Secret's or token's, with no node", async () => {
    await cluster.kubectl(['create', 'secret', 'generic', 'hidden', '--from-literal=key=planted-secret']);
    await cluster.kubectl(['get', 'secrets', '-o', 'json']);
    const token = (await cluster.kubectl(['create', 'token', 'default'])).trim();
    const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', spec: { token } };
    await cluster.kubectl(['create', '-f', '-'], { input: JSON.stringify(review) });
    await cluster.kubectl(['create', 'configmap', 'shown', '--from-literal=key=planted-setting']);
    const received = () => (existsSync(lab.path('sink.log')) ? readFileSync(lab.path('sink.log'), 'utf8') : '');
    await cluster.waitFor('the webhook', () => received().includes('planted-setting'));
    const logged = await lab.kubectl([
      'logs',
      '-n',
      cluster.namespace,
      'deployment/kube-apiserver',
      '-c',
      'kube-apiserver',
    ]);
    for (const log of [logged, received()]) {
      const has = (text: string) => log.includes(text);
      expect(['planted-setting', '"name":"hidden"'].filter((text) => !has(text))).toEqual([]);
      expect(
        ['planted-secret', btoa('planted-secret'), token, '"username":"system:serviceaccount:default:writer"'].filter(
          has,
        ),
      ).toEqual([]);
    }
    sink.stop();
    await writer.check('with the sink up');
  });

  step('every published listener refuses TLS 1.2', async () => {
    // Ignition starts with the first pool.
    worker = await (await applyPool(cluster)).startWorker();
    await cluster.waitUntilSettled();
    const handshake = async (service: string, maxVersion: 'TLSv1.2' | 'TLSv1.3') => {
      const port = await lab.kubectl([
        'get',
        'service',
        '-n',
        cluster.namespace,
        service,
        '-o',
        'jsonpath={.spec.ports[0].nodePort}',
      ]);
      const socket = connect({
        socket: await lab.dial(ADDRESSES.node, Number(port)),
        maxVersion,
        rejectUnauthorized: false,
      });
      return once(socket, 'secureConnect')
        .then(
          () => socket.getProtocol(),
          ({ code }) => code,
        )
        .finally(() => socket.on('error', () => {}).destroy());
    };
    for (const service of ['kube-apiserver', 'oauth-openshift', 'ignition-server', 'konnectivity-server']) {
      expect([service, await handshake(service, 'TLSv1.2'), await handshake(service, 'TLSv1.3')]).toEqual([
        service,
        'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION',
        'TLSv1.3',
      ]);
    }
  });

  step("Prometheus scrapes it, sees the gate everywhere, and answers each of the dashboard's queries", async () => {
    prometheus = await startPrometheus(cluster);
    const jobsOf = async (query: string) => (await prometheus.query(query)).map(({ metric }) => metric.job).sort();
    const kubernetes = ['hosted-kube-apiserver', 'hosted-kube-controller-manager', 'hosted-kube-scheduler'];
    await cluster.waitFor('every target', async () => (await jobsOf('up{cluster="settings"} == 1')).length === 4);
    expect(await jobsOf(`kubernetes_feature_enabled{cluster="settings",name="${GATE}"} == 1`)).toEqual(kubernetes);
    const kubelet = () => cluster.kubectl(['get', `--raw=/api/v1/nodes/${worker.hostname}/proxy/metrics`]);
    await cluster.waitFor('the kubelet', kubelet);
    expect(await kubelet()).toMatch(new RegExp(`^kubernetes_feature_enabled{name="${GATE}".*} 1$`, 'm'));

    for (const { expr } of (dashboard() as any).panels.flatMap(({ targets }: any) => targets)) {
      const query = expr
        .replaceAll('$cluster_namespace', CLUSTERS_NAMESPACE)
        .replaceAll('$cluster', 'settings')
        .replaceAll('$__rate_interval', '1m');
      await cluster.waitFor(
        query,
        async () => (await prometheus.query(query)).some(({ value }) => value[1] !== 'NaN'),
        60_000,
      );
    }
    await cluster.waitFor(
      'the alert on the sink',
      async () => (await prometheus.query('ALERTS{alertname="HostedClusterAuditEventsLost"}')).length > 0,
    );
    await writer.check('with the sink down');
    expect(writer.failures).toEqual([]);
    await Promise.all([worker.stop(), prometheus.stop()]);
  });

  step('a flag with which a component cannot start is quoted, and the old pods go on serving', async () => {
    for (const [component, quoted] of [
      ['kube-apiserver', 'unknown flag: --no-such-flag'],
      ['kube-controller-manager', 'unknown flag: --no-such-flag'],
      ['etcd', 'flag provided but not defined: -no-such-flag'],
    ]) {
      const [{ metadata: before }] = await cluster.pods(component);
      await cluster.patch({ configuration: { extraArgs: { [component]: { 'no-such-flag': '1' } } } });
      await cluster.waitFor(quoted, async () => (await cluster.condition('Degraded')).message.includes(quoted));
      expect(await cluster.condition('Ready')).toMatchObject({ status: 'False' });
      await writer.check(`a bad flag for ${component}`);
      await change(cluster, { configuration: { extraArgs: { [component]: { 'no-such-flag': null } } } });
      expect((await cluster.pods(component)).map(({ metadata }) => metadata.uid)).toContain(before.uid);
    }
    expect(writer.failures).toEqual([]);

    await change(cluster, { configuration: { extraArgs: { etcd: { 'log-level': 'warn' } } } });
    expect((await cluster.pods('etcd'))[0].spec.containers[0].args).toContain('--log-level=warn');
    await writer.check('a good flag for etcd');
  });
});
