import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../lab';
import { agentThrough } from '../lab/connect-proxy';
import { adminOf } from '../lab/day-two/writer';
import { applyStack, type LabCluster } from '../lab/hosted-clusters';
import { deployment, DEPLOYMENTS, guestApi, inLab, remove, until, untilWorking } from './lab';
import { median, ratio, seconds } from './report';

const ROUNDS = 5;
const [CLIENTS, WRITES, LISTS, PODS] = [8, 1600, 80, 200];

const TUNING =
  /^--(heartbeat-interval|election-timeout|backend-batch-interval|watch-cache-sizes|kube-api-|leader-elect-|controllers=-)/;

/** Pauses the cluster, and gives its components the defaults back. */
async function untune(cluster: LabCluster) {
  const { lab, namespace } = cluster;
  await cluster.patch({ pausedUntil: 'true' });
  await cluster.waitForConditions({ ReconciliationActive: 'False' });
  const workloads = await lab.kubectl(['get', 'sts,deploy', '-n', namespace, '-o', 'name']);
  for (const name of workloads.split('\n').filter((each) => /\/(etcd|kube-)/.test(each))) {
    const workload = JSON.parse(await lab.kubectl(['get', '-n', namespace, name, '-o', 'json']));
    const [container] = workload.spec.template.spec.containers;
    container.args = container.args.filter((arg: string) => !TUNING.test(arg) && arg !== '--leader-elect=false');
    container.env = container.env?.filter((variable: any) => variable.name !== 'GOMAXPROCS');
    await lab.kubectl(['replace', '-f', '-'], { input: JSON.stringify(workload) });
    await lab.kubectl(['rollout', 'status', '-n', namespace, name]);
  }
  await sleep(45_000);
}

/** Returns what runs one round, and tells the seconds of each part. */
async function workload(cluster: LabCluster, hasNode: boolean) {
  const api = await guestApi(cluster.lab, cluster.namespace, await adminOf(cluster));
  const options = {
    timeoutMs: 60_000,
    agent: Object.assign(agentThrough(cluster.lab.path('proxy.sock')), { keepAlive: true }),
  };
  async function call(path: string, body?: object) {
    const answer = await api(path, body, options);
    if (answer.status > 201) throw new Error(answer.body);
    return answer.body;
  }
  const share = (count: number, work: (index: number) => Promise<unknown>) =>
    seconds(() =>
      Promise.all(
        Array.from({ length: CLIENTS }, async () => {
          while (count > 0) await work(count--);
        }),
      ),
    );
  await untilWorking(api);

  return async (round: number) => {
    const configMaps = '/api/v1/namespaces/default/configmaps';
    const data = { value: 'x'.repeat(1000) };
    const writes = await share(WRITES, (index) =>
      call(configMaps, { metadata: { name: `w-${round}-${index}` }, data }),
    );
    const lists = await share(LISTS, () =>
      Promise.all([call(`${configMaps}?limit=500`), call('/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas')]),
    );
    if (!hasNode) return [writes, lists];
    const pods = deployment(`pods-${round}`, PODS);
    Object.assign(pods.spec.template.spec, { tolerations: [{ operator: 'Exists' }] });
    const bound = `/api/v1/namespaces/default/pods?labelSelector=app=pods-${round}&fieldSelector=spec.nodeName=empty`;
    const scheduling = await seconds(async () => {
      await call(DEPLOYMENTS, pods);
      await until('the pods', async () => JSON.parse(await call(bound)).items.length === PODS);
    });
    return [writes, lists, scheduling];
  };
}

/** A node with no kubelet: the scheduler binds pods to it all the same. */
async function addNode(cluster: LabCluster) {
  const resources = { cpu: '64', memory: '256Gi', pods: '10000' };
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'empty' } };
  const input = JSON.stringify({ ...node, status: { capacity: resources, allocatable: resources } });
  await cluster.kubectl(['create', '-f', '-'], { input });
  await cluster.waitForConditions({ IgnitionEndpointAvailable: 'True', Progressing: 'False' });
}

async function compare(lab: Lab, hasNode: boolean) {
  const clusters = [await applyStack(lab, `tuned-${hasNode}`), await applyStack(lab, `untuned-${hasNode}`)];
  for (const cluster of clusters) await cluster.waitUntilSettled();
  if (hasNode) await Promise.all(clusters.map(addNode));
  await untune(clusters[1]);
  const runs = await Promise.all(clusters.map((cluster) => workload(cluster, hasNode)));
  const times: number[][][] = [[], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const index of round % 2 ? [0, 1] : [1, 0]) times[index].push(await runs[index](round));
  for (const { namespace } of clusters) await remove(lab, namespace);
  const parts = [`${WRITES} writes`, `${2 * LISTS} lists`, ...(hasNode ? [`Scheduling ${PODS} pods`] : [])];
  return parts.map((what, part) => {
    const [tuned, untuned] = times.map((rounds) => median(rounds.map((round) => round[part])));
    const title = `${what} with ${hasNode ? 'a' : 'no'} node, against a cluster without the tuning`;
    return ratio(title, tuned * 1000, untuned * 1000, 'ms', 1);
  });
}

export const load = () => inLab(async (lab) => [...(await compare(lab, true)), ...(await compare(lab, false))]);
