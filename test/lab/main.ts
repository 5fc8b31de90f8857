// npm run lab
import { progress, runWithLab, untilInterrupted } from './command';
import { applyStack, installOperator, LabCluster } from './hosted-clusters';
import { IMAGES } from './images/catalog';
import { applyPool, withWorkers } from './workers';

/** Reports each component as it becomes ready, until the cluster has settled. */
async function showProgress(cluster: LabCluster) {
  const seen = new Set<string>();
  const report = async () => {
    for (const { metadata, status } of await cluster.pods()) {
      const isReady = status.conditions?.some((entry: any) => entry.type === 'Ready' && entry.status === 'True');
      if (isReady && !seen.has(metadata.labels.app)) progress(`  ${metadata.labels.app} is ready`);
      if (isReady) seen.add(metadata.labels.app);
    }
    return (await cluster.condition('Progressing'))?.status === 'False';
  };
  await cluster.waitFor('the control plane', report);
  await cluster.waitUntilSettled();
}

void runWithLab(async (lab) => {
  progress('Applying a ManagementCluster: the CRDs and the operator');
  await installOperator(lab);
  progress('Applying a HostedClusterStack named demo');
  const cluster = await applyStack(lab, 'demo', await withWorkers(lab));
  const pool = await applyPool(cluster);
  await showProgress(cluster);
  progress('The hosted cluster is Available');
  progress("Booting a machine from the NodePool's user data");
  const machine = await pool.startWorker();
  progress(`The worker ${machine.hostname} is Ready`);
  console.log(`
In another terminal, as root:

  export HSC_LAB=${lab.folder}

  # The management cluster
  $HSC_LAB/enter kubectl get hostedclusters,nodepools -A
  $HSC_LAB/enter kubectl get pods -n ${cluster.namespace}

  # The hosted cluster
  $HSC_LAB/enter kubectl --kubeconfig $HSC_LAB/demo.kubeconfig get nodes,pods -A
  $HSC_LAB/enter kubectl --kubeconfig $HSC_LAB/demo.kubeconfig run -it --rm shell --image=${IMAGES.busybox}

  # The worker
  $HSC_LAB/enter ${machine.path('enter')} bash

Press Ctrl-C to stop the lab and remove it.`);
  await untilInterrupted();
});
