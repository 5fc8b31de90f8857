import { applyStack, LabCluster } from '../lab/hosted-clusters';
import { inLab } from './lab';
import { seconds } from './report';

const DENSITY = 40;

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
    const start = Date.now();
    const taken = await seconds(async () => {
      while (clusters.length < DENSITY) {
        const batch = await Promise.all([0, 1].map((index) => applyStack(lab, `dense-${clusters.length + index}`)));
        clusters.push(...batch);
        const started = await Promise.allSettled(batch.map((cluster) => cluster.waitUntilAvailable()));
        console.error(`        ${clusters.length} after ${Math.round((Date.now() - start) / 1000)} s`);
        // The machine is full.
        if (started.some(({ status }) => status === 'rejected')) break;
      }
    });
    const serves = async (cluster: LabCluster) =>
      (await cluster.condition('Available')).status === 'True' &&
      (await cluster.kubectl(['get', '--raw=/readyz']).catch(() => '')) === 'ok';
    const count = (await Promise.all(clusters.map(serves))).filter(Boolean).length;
    const restarts = (await Promise.all(clusters.map(restartsIn))).flat();
    for (const restart of restarts) console.error(restart);
    const measured = `${count}, created two at a time in ${Math.round(taken)} s, with ${restarts.length} containers restarted`;
    return [
      {
        what: 'Control planes Available and answering at once',
        measured,
        target: `${DENSITY}, with no restart`,
        met: count === DENSITY && restarts.length === 0,
      },
    ];
  });
