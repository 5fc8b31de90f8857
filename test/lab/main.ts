// npm run lab
import { progress, runWithLab, untilInterrupted } from './command';

void runWithLab(async (lab) => {
  progress('The management cluster is ready');
  console.log(`
In another terminal, as root:

  export HSC_LAB=${lab.folder}
  $HSC_LAB/enter kubectl get nodes

Press Ctrl-C to stop the lab and remove it.`);
  await untilInterrupted();
});
