// Holds one empty lab for other processes to use.
//   tsx test/lab/share.ts COMMAND...   runs the command with HSC_LAB set, and exits as it does
//   tsx test/lab/share.ts              prints HSC_LAB=FOLDER and waits for Ctrl-C
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { progress, runWithLab, untilInterrupted } from './command';

const [command, ...args] = process.argv.slice(2);

void runWithLab(async (lab) => {
  progress('The lab is ready');
  if (!command) {
    console.log(`HSC_LAB=${lab.folder}`);
    return untilInterrupted();
  }
  const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, HSC_LAB: lab.folder } });
  process.on('exit', () => child.kill());
  const [code] = await once(child, 'exit');
  return code ?? 1;
});
