import { randomBytes } from 'node:crypto';
import { describeWithLab, Lab, LAB_TIMEOUT_MS, startLab } from '../../lab';
import { applyPassphrase, PASSPHRASE } from '../../lab/day-two/object-store';
import * as steps from '../../lab/day-two/steps';
import { adminOf, Writer } from '../../lab/day-two/writer';
import { applyCluster, installOperator, LabCluster } from '../../lab/hosted-clusters';

const { change, etcdctl, waitForReason } = steps;
const step = steps.sequence();
const FOLDER = '/var/lib/backups';
const SMALL = { configuration: { authentication: { type: 'None' } } };

/** A claim in the control plane namespace for the one folder that stands for a disk that outlives clusters. */
async function claimFolder({ lab, name, namespace }: LabCluster) {
  await lab.shell('mkdir -p -m 777 "$1"', FOLDER);
  const common = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
  const size = { storage: '1Gi' };
  await lab.waitFor('the namespace', () => lab.kubectl(['get', 'namespace', namespace]));
  await lab.apply(
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name },
      spec: { ...common, capacity: size, hostPath: { path: FOLDER } },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'backups', namespace },
      spec: { ...common, volumeName: name, resources: { requests: size } },
    },
  );
}

describeWithLab('the upkeep of a single-replica cluster', () => {
  let lab: Lab;
  let cluster: LabCluster;
  let writer: Writer;

  beforeAll(async () => {
    lab = await startLab();
    await installOperator(lab);
    cluster = await applyCluster(lab, 'upkeep', SMALL);
    await cluster.waitUntilSettled();
    writer = await Writer.start(cluster);
  }, LAB_TIMEOUT_MS);

  afterAll(async () => {
    await writer?.stop();
    await cluster?.delete();
    await lab?.kubectl(['delete', 'pv', 'upkeep', 'upkeep-copy', '--ignore-not-found', '--wait=false']);
    await lab?.stop();
  }, LAB_TIMEOUT_MS);

  const status = () => steps.statusOf(cluster, 'etcd-0');

  step('defragments a database that is mostly unused', async () => {
    for (let index = 0; index < 12; index++) {
      const bulk = {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: `bulk-${index}`, labels: { bulk: 'yes' } },
      };
      await cluster.kubectl(['create', '-f', '-'], {
        input: JSON.stringify({ ...bulk, data: { bulk: randomBytes(450_000).toString('hex') } }),
      });
    }
    await cluster.kubectl(['delete', 'configmaps', '-l', 'bulk']);
    await etcdctl(cluster, 'etcd-0', 'compact', '--physical', `${(await status()).header.revision}`);
    await cluster.waitFor('the pages to be freed', () =>
      status().then(({ dbSize, dbSizeInUse }) => dbSizeInUse < dbSize / 2),
    );
    const { dbSize } = await status();
    await cluster.patch({ etcdMaintenance: { defragmentAboveMiB: 5 } });
    await cluster.waitFor('a smaller database', async () => (await status()).dbSize < dbSize / 2);
    await writer.check('defragmentation');
  });

  step('takes a size, and leaves the number of API servers to their autoscaler', async () => {
    const requests = { 'kube-apiserver': { memory: '5Gi' } };
    await change(
      cluster,
      { sizing: { class: 'Medium', requests, apiServerAutoscaling: { maxReplicas: 2 } } },
      { SizeApplied: 'True' },
    );
    // A rollout is complete while the pod that it replaced is still draining.
    const requestsOf = async (app: string) =>
      (await cluster.pods(app))
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(({ spec }) => spec.containers[0].resources.requests);
    expect(await requestsOf('etcd')).toEqual([{ cpu: '500m', memory: '1Gi' }]);
    expect(await requestsOf('kube-apiserver')).toEqual([{ cpu: '1', memory: '5Gi' }]);

    // The lab has no metrics API. The real autoscaler still enforces its bounds, and the operator must not fight it.
    const kubectl = (...args: string[]) => lab.kubectl([...args, '-n', cluster.namespace]);
    const replicas = () => kubectl('get', 'deployment/kube-apiserver', '-o', 'jsonpath={.spec.replicas}');
    await kubectl('scale', 'deployment/kube-apiserver', '--replicas=3');
    await cluster.waitFor('the autoscaler to step in', async () => (await replicas()) === '2');
    await change(cluster, { sizing: { apiServerAutoscaling: { targetCpuPercent: 70 } } }, { SizeApplied: 'True' });
    expect(await replicas()).toBe('2');

    await change(cluster, { sizing: { apiServerAutoscaling: null } }, { SizeApplied: 'True' });
    expect([await replicas(), await kubectl('get', 'hpa', '-o', 'name')]).toEqual(['1', '']);
    await writer.check('sizing');
  });

  step(
    'is backed up to a volume on schedule, given a lost CA back, deleted while asleep, and restored under another name',
    async () => {
      const location = { volume: { claimName: 'backups' }, ...(await applyPassphrase(lab)) };
      await writer.stop();
      await cluster.patch({ backup: { ...location, schedule: '* * * * *' } });
      expect((await waitForReason(cluster, 'BackupSucceeded', 'Failed')).message).toContain('"backups" not found');
      await claimFolder(cluster);
      await cluster.waitForConditions({ BackupSucceeded: 'True' });
      const { name } = (await cluster.get()).status.lastBackup;
      const admin = await adminOf(cluster);

      await lab.kubectl(['delete', 'secret', 'root-ca', '-n', cluster.namespace]);
      expect((await waitForReason(cluster, 'BackupSucceeded', 'KeysDamaged')).message).toContain('root-ca');
      expect(await lab.kubectl(['get', 'cronjobs', '-n', cluster.namespace, '-o', 'name'])).toBe('');
      await lab.writeFile('/run/passphrase', PASSPHRASE);
      const unpack = [
        '--import=tsx',
        'src/etcd-backup/main.ts',
        'unpack',
        `${FOLDER}/${name}`,
        '/run/passphrase',
        '/run/keys',
      ];
      await lab.shell('cd "$1" && shift && "$@"', process.cwd(), process.execPath, ...unpack);
      await lab.kubectl(['apply', '-n', cluster.namespace, '-f', '/run/keys/root-ca.json']);
      await cluster.waitForConditions({ Degraded: 'False' });

      await cluster.patch({ hibernate: true });
      await cluster.waitFor('every pod to go', async () => (await cluster.pods()).length === 0);
      await cluster.delete();

      cluster = await applyCluster(lab, 'upkeep-copy', { ...SMALL, restore: { ...location, name } });
      await claimFolder(cluster);
      await cluster.waitUntilSettled();
      expect(await steps.whoIs(cluster, admin)).toBe('system:admin');
      writer.server = (await adminOf(cluster)).server;
      await writer.resume().check('restore');
    },
  );

  step('does not pass a lost volume off as an empty cluster', async () => {
    await writer.stop();
    await steps.emptyVolumeOf(cluster, 'etcd-0');
    await cluster.waitFor(
      'etcd to keep failing',
      async () => (await cluster.pods('etcd'))[0].status.containerStatuses[0].restartCount > 2,
    );
    await cluster.waitForConditions({ EtcdMembersHealthy: 'False', Available: 'False' });
  });
});
