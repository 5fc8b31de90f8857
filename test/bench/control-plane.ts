import { setTimeout as sleep } from 'node:timers/promises';
import { ADDRESSES, Lab, startLab } from '../lab';
import { applyStack, installOperator, LabCluster, OPERATOR_NAMESPACE } from '../lab/hosted-clusters';
import { requester } from '../support/api-server';
import { bareControlPlane } from './bare-pods';
import { median, ratio, Result, seconds } from './report';

const ROUNDS = 5;
const DENSITY = 21;
const KUBERNETES = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

async function inLab(measure: (lab: Lab) => Promise<Result[]>) {
  const lab = await startLab();
  try {
    await installOperator(lab);
    await lab.waitFor('the operator', async () =>
      (await lab.kubectl(['logs', '--tail=-1', '-n', OPERATOR_NAMESPACE, '-l', 'app=hypershift-operator'])).includes(
        'leading',
      ),
    );
    return await measure(lab);
  } finally {
    await lab.stop();
  }
}

/** Without the grace periods, which would take most of the benchmark's time. */
async function remove(lab: Lab, namespace: string) {
  await lab.kubectl(['delete', 'namespace', '--wait=false', namespace]);
  await lab.kubectl(['delete', 'pods', '--all', '--grace-period=1', '-n', namespace]);
  await lab.kubectl(['delete', 'namespace', '--ignore-not-found', namespace]);
}

const MILESTONES = [
  ['the control plane operator runs', 'control-plane-operator', ''],
  ['keys are made', 'control-plane-operator', '"component/etcd/objects"'],
  ['etcd runs', 'etcd', ''],
  ['kube-apiserver runs', 'kube-apiserver', ''],
  ['it listens', 'kube-apiserver', 'Serving securely'],
];

/** The seconds from `start` to each milestone, by the first line of a container's log that shows it. */
async function milestones({ lab, namespace }: LabCluster, start: number) {
  const times = [];
  for (const [, app, text] of MILESTONES) {
    const log = await lab.kubectl([
      'logs',
      '--timestamps',
      '--tail=-1',
      '-n',
      namespace,
      '-l',
      `app=${app}`,
      '-c',
      app,
    ]);
    const [time] = log
      .split('\n')
      .find((line) => line.includes(text))!
      .split(' ');
    times.push((Date.parse(time) - start) / 1000);
  }
  return times;
}

/** Asks /readyz through the node port, with TLS verified, ten times a second. */
async function untilReady(lab: Lab, namespace: string, ca: () => Promise<string>) {
  const { body } = await lab.request('GET', `/api/v1/namespaces/${namespace}/services/kube-apiserver`);
  const url = `https://${ADDRESSES.node}:${body.spec.ports[0].nodePort}`;
  let trusted: string | undefined;
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(100)) {
    trusted ??= await ca().catch(() => undefined);
    const answer = trusted && requester(url, '', () => trusted!, lab.agent)('GET', '/readyz').catch(() => undefined);
    if (answer && (await Promise.race([answer, sleep(2000, undefined)]))?.status === 200) return;
  }
  const state = await lab.kubectl(['get', 'pods,hostedcontrolplanes,events', '-n', namespace]);
  throw new Error(`The API in ${namespace} did not become ready in a minute:\n${state}`);
}

/** The median of several rounds, each of a bare control plane and then a hosted one. */
export const timeToReady = () =>
  inLab(async (lab) => {
    const [bare, ready, available]: number[][] = [[], [], []];
    const profiles: number[][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const namespace = `bare-${round}`;
      const { manifests, ca } = await bareControlPlane(namespace);
      bare.push(await seconds(() => lab.apply(...manifests).then(() => untilReady(lab, namespace, async () => ca))));
      await remove(lab, namespace);

      const cluster = new LabCluster(lab, `timed-${round}`);
      const published = async () =>
        atob((await cluster.fetchKubeconfig()).clusters[0].cluster['certificate-authority-data']);
      const start = Date.now();
      ready.push(
        await seconds(() => applyStack(lab, cluster.name).then(() => untilReady(lab, cluster.namespace, published))),
      );
      available.push(ready[round] + (await seconds(() => cluster.waitUntilAvailable())));
      profiles.push(await milestones(cluster, start));
      await remove(lab, cluster.namespace);
      await cluster.delete();
    }
    const each = (times: number[]) => times.map((time) => time.toFixed(1)).join(', ');
    console.error(`        Bare: ${each(bare)} s. Hosted: ${each(ready)} s`);
    for (const [index, [what]] of MILESTONES.entries()) {
      console.error(`        Until ${what}: ${median(profiles.map((times) => times[index])).toFixed(1)} s`);
    }
    console.error(`        Available, with the controller manager and scheduler: ${median(available).toFixed(1)} s`);
    return [ratio('Apply to a ready API, against bare etcd and kube-apiserver', median(ready), median(bare), 's', 2)];
  });

/** Proportional set size, so that a page which several processes share is counted once. */
export const idleMemory = () =>
  inLab(async (lab) => {
    const cluster = await applyStack(lab, 'idle');
    await cluster.waitUntilSettled();
    await sleep(60_000);
    const sizes = new Map<string, number>();
    for (const { name, containerID } of (await cluster.pods()).flatMap(({ status }) => status.containerStatuses)) {
      const script = `for file in $(grep -ls "$1" /proc/[0-9]*/cgroup); do grep ^Pss: "\${file%cgroup}smaps_rollup"; done`;
      const lines = await lab.shell(script, containerID.split('/').at(-1));
      sizes.set(
        name,
        lines.match(/\d+/g)!.reduce((sum, size) => sum + Number(size) / 1024, 0),
      );
    }
    console.error([...sizes].map(([name, size]) => `        ${name}: ${Math.round(size)} MiB`).join('\n'));
    const total = (names: string[]) => names.reduce((sum, name) => sum + sizes.get(name)!, 0);
    return [
      ratio(
        'Idle memory of a control plane, against its etcd and Kubernetes',
        total([...sizes.keys()]),
        total(KUBERNETES),
        'MiB',
        1.6,
      ),
    ];
  });

/** Each container that has been restarted, with how it ended. */
async function restartsIn(cluster: LabCluster) {
  const statuses = (await cluster.pods()).flatMap(({ status }) => status.containerStatuses ?? []);
  return statuses
    .filter(({ restartCount }) => restartCount > 0)
    .map(({ name, lastState: { terminated } }) => {
      const ending = `exit ${terminated?.exitCode}: ${terminated?.message?.slice(-1500)}`;
      return `        ${cluster.name}, ${name}: ${ending}`;
    });
}

export const density = () =>
  inLab(async (lab) => {
    const clusters: LabCluster[] = [];
    const taken = await seconds(async () => {
      while (clusters.length < DENSITY) {
        const batch = await Promise.all([0, 1, 2].map((index) => applyStack(lab, `dense-${clusters.length + index}`)));
        clusters.push(...batch);
        await Promise.all(batch.map((cluster) => cluster.waitUntilAvailable()));
      }
    });
    const serves = async (cluster: LabCluster) =>
      (await cluster.condition('Available')).status === 'True' &&
      (await cluster.kubectl(['get', '--raw=/readyz']).catch(() => '')) === 'ok';
    const count = (await Promise.all(clusters.map(serves))).filter(Boolean).length;
    const restarts = (await Promise.all(clusters.map(restartsIn))).flat();
    for (const restart of restarts) console.error(restart);
    const measured = `${count}, created three at a time in ${Math.round(taken)} s, with ${restarts.length} containers restarted`;
    return [
      {
        what: 'Control planes Available and answering at once',
        measured,
        target: `${DENSITY}`,
        met: count === DENSITY,
      },
    ];
  });
