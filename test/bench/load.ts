import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../lab';
import { agentThrough } from '../lab/connect-proxy';
import { adminOf } from '../lab/day-two/writer';
import { applyStack, type LabCluster } from '../lab/hosted-clusters';
import { deployment, DEPLOYMENTS, guestApi, inLab, remove, until, untilWorking } from './lab';
import { median, ratio, type Result, seconds } from './report';

const [CLIENTS, WRITES, LISTS, PODS] = [8, 200, 16, 200];

/** Turns are many and short, as a machine's speed drifts. Scheduling is last, as its work outlasts its turn. */
const PARTS = [
  { part: 'write', what: `${WRITES} writes`, turns: 61 },
  { part: 'list', what: `${2 * LISTS} lists`, turns: 61 },
  { part: 'schedule', what: `Scheduling ${PODS} pods`, turns: 5 },
] as const;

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

/** Each part runs one turn, and tells its seconds. */
async function workload(cluster: LabCluster) {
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

  const configMaps = '/api/v1/namespaces/default/configmaps';
  const data = { value: 'x'.repeat(1000) };
  return {
    write: (turn: number) =>
      share(WRITES, (index) => call(configMaps, { metadata: { name: `w-${turn}-${index}` }, data })),
    list: () =>
      share(LISTS, () =>
        Promise.all([call(`${configMaps}?limit=500`), call('/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas')]),
      ),
    schedule(turn: number) {
      const pods = deployment(`pods-${turn}`, PODS);
      Object.assign(pods.spec.template.spec, { tolerations: [{ operator: 'Exists' }] });
      const bound = `/api/v1/namespaces/default/pods?labelSelector=app=pods-${turn}&fieldSelector=spec.nodeName=empty`;
      return seconds(async () => {
        await call(DEPLOYMENTS, pods);
        await until('the pods', async () => JSON.parse(await call(bound)).items.length === PODS);
      });
    },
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
  const workloads = await Promise.all(clusters.map(workload));
  const results: Result[] = [];
  for (const { part, what, turns } of PARTS.filter(({ part }) => hasNode || part !== 'schedule')) {
    const [tuned, untuned]: number[][] = [[], []];
    for (let turn = 0; turn < turns; turn++)
      for (const index of turn % 2 ? [0, 1] : [1, 0]) [tuned, untuned][index].push(await workloads[index][part](turn));
    const title = `${what} with ${hasNode ? 'a' : 'no'} node`;
    const slower = tuned.filter((time, turn) => time > untuned[turn]).length;
    console.error(`        ${title}: slower in ${slower} of ${turns} turns`);
    results.push(
      ratio(`${title}, against a cluster without the tuning`, median(tuned) * 1000, median(untuned) * 1000, 'ms', 1),
    );
  }
  for (const { namespace } of clusters) await remove(lab, namespace);
  return results;
}

export const load = () => inLab(async (lab) => [...(await compare(lab, true)), ...(await compare(lab, false))]);
