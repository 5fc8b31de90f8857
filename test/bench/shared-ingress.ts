import { readdirSync, readFileSync } from 'node:fs';
import { SharedIngressRig } from '../integration/operator/shared-ingress-rig';
import { waitFor } from '../support/api-server';
import { atMost, median, ratio } from './report';

const CLUSTERS = 1000;
const CONNECTIONS = 1000;
const CHANGES = 200;

const namesOf = (cluster: string) =>
  ['api', 'oauth', 'konnectivity', 'ignition'].map((service) => `${service}-${cluster}.example.com`);

/** The time that all threads of a process have spent on a CPU. */
function cpuMicroseconds(pid: number) {
  const ran = (thread: string) => Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + ran(thread) / 1000, 0);
}

/** The median of three runs of TLS connections, one after another, that go round the clusters. */
async function cpuPerConnection(rig: SharedIngressRig, clusters: number) {
  const runs = [];
  while (runs.length < 3) {
    const before = cpuMicroseconds(rig.haproxy!.pid!);
    for (let index = 0; index < CONNECTIONS; index++) {
      if (!(await rig.reach(`api-c${index % clusters}.example.com`))) throw new Error('A connection was refused.');
    }
    runs.push((cpuMicroseconds(rig.haproxy!.pid!) - before) / CONNECTIONS);
  }
  return median(runs);
}

export async function sharedIngress() {
  const rig = await SharedIngressRig.start();
  try {
    const backend = await rig.addBackend('backend');
    await rig.startPod();
    await rig.join('c0', backend, namesOf('c0'));
    await rig.admission('c0');
    const alone = await cpuPerConnection(rig, 1);
    for (let index = 1; index < CLUSTERS; index++) await rig.join(`c${index}`, backend, namesOf(`c${index}`));
    await rig.admission(`c${CLUSTERS - 1}`);
    const crowded = await cpuPerConnection(rig, CLUSTERS);

    const open = await Promise.all(Array.from({ length: 50 }, (_, index) => rig.open(`api-c${index}.example.com`)));
    for (let change = 0; change < CHANGES; change++) {
      const joins = change % 2 === 0;
      await (joins ? rig.join('visitor', backend) : rig.leave('visitor'));
      await waitFor('the change', async () => Boolean(await rig.reach('visitor.example.com')) === joins);
    }
    const lost = (await Promise.allSettled(open.map((ask) => ask()))).filter(({ status }) => status === 'rejected');
    return [
      ratio(`HAProxy's CPU per connection with ${CLUSTERS} clusters, against one`, crowded, alone, 'µs', 1.2),
      atMost(`Open connections lost, of ${open.length}, over ${CHANGES} joins and leaves`, lost.length, 'lost', 0),
    ];
  } finally {
    await rig.stop();
  }
}
