import { describeWithLab, IMAGES, Lab, LAB_TIMEOUT_MS, Machine, startLab } from '../../lab';
import * as steps from '../../lab/day-two/steps';
import { Writer } from '../../lab/day-two/writer';
import { applyCluster, installOperator, LabCluster, OPERATOR_NAMESPACE } from '../../lab/hosted-clusters';
import { applyPool, LabPool, withWorkers } from '../../lab/workers';

const NAME = 'long-lived';
const { change, waitForReason } = steps;
const step = steps.sequence();

describeWithLab('a highly available cluster with a router, a worker and a client that writes all along', () => {
  let lab: Lab;
  let cluster: LabCluster;
  let pool: LabPool;
  let machine: Machine;
  let writer: Writer;

  beforeAll(async () => {
    lab = await startLab();
    await installOperator(lab);
    cluster = await applyCluster(lab, NAME, {
      platform: { type: 'GCP', gcp: { endpointAccess: 'Private', project: 'example-project', region: 'us-central1' } },
      publishing: {},
      controllerAvailabilityPolicy: 'HighlyAvailable',
      release: { version: '1.33.4' },
      ...(await withWorkers(lab)),
    });
    pool = await applyPool(cluster, 'pool', { release: { version: '1.33.4' } });
    const address = await lab.cloud.addressOf(cluster.namespace, 'private-router');
    for (const host of ['api', '*.apps']) await lab.dns.add(`${host}.${NAME}.hypershift.local`, address);
    await cluster.waitUntilSettled();
    machine = await pool.startWorker();
    await cluster.kubectl(['run', 'old', `--image=${IMAGES.busybox}`, '--', 'sleep', '86400']);
    writer = await Writer.start(cluster);
  }, 2 * LAB_TIMEOUT_MS);

  afterAll(async () => {
    await writer?.stop();
    await machine?.stop();
    await cluster?.delete();
    await lab?.stop();
  }, LAB_TIMEOUT_MS);

  /** It starts a new pod, and the API server reaches it through the tunnel. */
  async function expectWorkerToWork() {
    await cluster.fetchKubeconfig();
    const name = `probe-${Date.now()}`;
    await cluster.kubectl(['run', name, `--image=${IMAGES.busybox}`, '--restart=Never', '--', 'echo', 'alive']);
    await cluster.waitFor('the logs of a new pod', async () => (await cluster.kubectl(['logs', name])) === 'alive\n');
    await cluster.kubectl(['wait', '--for=condition=Ready', '--timeout=120s', `node/${machine.hostname}`, 'pod/old']);
  }

  const kubeProxyImage = () =>
    cluster.kubectl(['get', 'ds/kube-proxy', '-n', 'kube-system', '-o', 'jsonpath={..image}']);

  for (const [app, count] of Object.entries({
    etcd: 3,
    'kube-apiserver': 3,
    'private-router': 3,
    'control-plane-operator': 1,
  })) {
    step(`loses no write while each pod of ${app} is killed in turn`, async () => {
      const pods = await cluster.pods(app);
      expect(pods).toHaveLength(count);
      for (const pod of pods) await steps.kill(cluster, pod);
      await writer.check(`killing ${app}`);
    });
  }

  step('loses no write while the HyperShift operator is killed', async () => {
    const { body } = await lab.request('GET', `/api/v1/namespaces/${OPERATOR_NAMESPACE}/pods`);
    await steps.kill(cluster, body.items[0]);
    await writer.check('killing the HyperShift operator');
  });

  step("loses no write while a member's volume is wiped", async () => {
    await steps.wipeMember(cluster);
    await writer.check('wiped volume');
  });

  step('serves the old version while the new one has no image, and can go back', async () => {
    await cluster.patch({ release: { version: '1.34.99' } });
    await cluster.waitFor('the failed pull', async () =>
      /Image/.test((await cluster.condition('Progressing')).message),
    );
    await waitForReason(cluster, 'Upgrading', 'UpgradingAPIServer');
    expect(await steps.versionOf(cluster)).toBe('1.33.4');
    expect(await kubeProxyImage()).toContain('v1.33.4');
    for (const { spec } of await cluster.pods('kube-scheduler')) expect(spec.containers[0].image).toContain('v1.33.4');
    await change(cluster, { release: { version: '1.33.4' } }, { ValidConfiguration: 'True', Upgrading: 'False' });
    await writer.check('bad image');
  });

  step('goes from 1.33.4 to 1.34.3, API servers first, and leaves its pool as it is', async () => {
    await change(cluster, { release: { version: '1.34.3' } }, { Upgrading: 'False' });
    const starts = async (app: string) =>
      (await cluster.pods(app))
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(({ metadata }) => Date.parse(metadata.creationTimestamp));
    expect(Math.max(...(await starts('kube-apiserver')))).toBeLessThan(Math.min(...(await starts('kube-scheduler'))));
    expect(await steps.versionOf(cluster)).toBe('1.34.3');
    await cluster.waitFor('the new kube-proxy', async () => (await kubeProxyImage()).includes('v1.34.3'));
    expect((await pool.get()).status.version).toBe('1.33.4');
    await expectWorkerToWork();
    await writer.check('upgrade');
  });

  step('renews a certificate when its time comes, and every API server shows the new one', async () => {
    const aged = await steps.ageServingCertificate(cluster, 20_000);
    expect(await steps.storedSerial(cluster)).toBe(aged);
    await cluster.waitFor('the renewal', async () => (await steps.storedSerial(cluster)) !== aged);
    const renewed = await steps.storedSerial(cluster);
    await cluster.waitFor(
      'the rollout',
      async () => (await steps.servedSerials(cluster)).every((one) => one === renewed),
      LAB_TIMEOUT_MS,
    );
    await expectWorkerToWork();
    await writer.check('leaf renewal');
  });

  step('rotates its CAs and its encryption key under a running worker', async () => {
    const { 'tls.crt': before } = await cluster.secret('root-ca');
    await cluster.patch({ certificates: { authorityGeneration: 2, overlapMinutes: 1 }, encryptionKeyGeneration: 2 });
    const { message } = await waitForReason(cluster, 'AuthoritiesRotating', 'WaitingForNodes', 2 * LAB_TIMEOUT_MS);
    expect(message).toContain(machine.hostname);
    await change(cluster, {}, { EncryptionKeyRotating: 'False' });
    expect(Object.values(await cluster.secret('root-ca'))).not.toContain(before);
    await expectWorkerToWork();
    await writer.check('CA and encryption key rotation');
  });

  step('hibernates, router included, and its worker comes back', async () => {
    await cluster.patch({ hibernate: true });
    await cluster.waitFor('every pod to go', async () => (await cluster.pods()).length === 0);
    await cluster.patch({ hibernate: false });
    await waitForReason(cluster, 'Hibernated', 'Awake');
    await writer.check('hibernation');
    await expectWorkerToWork();
  });
});
