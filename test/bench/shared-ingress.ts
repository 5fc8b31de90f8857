import { readdirSync, readFileSync } from 'node:fs';
import { SharedIngressRig } from '../integration/operator/shared-ingress-rig';
import { waitFor } from '../support/api-server';
import { atMost, median, ratio } from './report';

const CLUSTERS = 1000;
const ROUNDS = 15;
const CONNECTIONS = 200;
const CHANGES = 200;

const namesOf = (cluster: string) =>
  ['api', 'oauth', 'konnectivity', 'ignition'].map((service) => `${service}-${cluster}.example.com`);

/** The time that all threads of a process have spent on a CPU. */
function cpuMicroseconds(pid: number) {
  const ran = (thread: string) => Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + ran(thread) / 1000, 0);
}

/** TLS connections, one after another, that go round the clusters. */
async function cpuPerConnection(rig: SharedIngressRig, clusters: number, round: number) {
  const before = cpuMicroseconds(rig.haproxy!.pid!);
  for (let index = round * CONNECTIONS; index < (round + 1) * CONNECTIONS; index++) {
    if (!(await rig.reach(`api-c${index % clusters}.example.com`))) throw new Error('A connection was refused.');
  }
  return (cpuMicroseconds(rig.haproxy!.pid!) - before) / CONNECTIONS;
}

async function populate(rig: SharedIngressRig, clusters: number) {
  const backend = await rig.addBackend('backend');
  await rig.startPod();
  for (let index = 0; index < clusters; index++) await rig.join(`c${index}`, backend, namesOf(`c${index}`));
  await rig.admission(`c${clusters - 1}`);
  return backend;
}

export async function sharedIngress() {
  const [small, rig] = [await SharedIngressRig.start(), await SharedIngressRig.start()];
  try {
    await populate(small, 1);
    const backend = await populate(rig, CLUSTERS);
    // In turns, so that a change in the machine's speed falls on both.
    const [alone, crowded]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      alone.push(await cpuPerConnection(small, 1, round));
      crowded.push(await cpuPerConnection(rig, CLUSTERS, round));
    }

    const open = await Promise.all(Array.from({ length: 50 }, (_, index) => rig.open(`api-c${index}.example.com`)));
    for (let change = 0; change < CHANGES; change++) {
      const joins = change % 2 === 0;
      await (joins ? rig.join('visitor', backend) : rig.leave('visitor'));
      await waitFor('the change', async () => Boolean(await rig.reach('visitor.example.com')) === joins);
    }
    const lost = (await Promise.allSettled(open.map((ask) => ask()))).filter(({ status }) => status === 'rejected');
    return [
      ratio(
        `HAProxy's CPU per connection with ${CLUSTERS} clusters, against one`,
        median(crowded),
        median(alone),
        'µs',
        1.2,
      ),
      atMost(`Open connections lost, of ${open.length}, over ${CHANGES} joins and leaves`, lost.length, 'lost', 0),
    ];
  } finally {
    await Promise.all([small.stop(), rig.stop()]);
  }
}
