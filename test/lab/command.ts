import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { Lab } from './lab';
import { unmetByMachine } from './requirements';

const startedAt = Date.now();

/** Reports a step on standard error, with the time since the command began. */
export function progress(step: string) {
  console.error(`${((Date.now() - startedAt) / 1000).toFixed(0).padStart(4)} s  ${step}`);
}

/** Never resolves: the lab stays up until a signal arrives. */
export const untilInterrupted = () => new Promise<never>(() => {});

/** The frame of a command: installs what a lab needs, starts one, runs `use`, and stops the lab however that ends. */
export async function runWithLab(use: (lab: Lab) => Promise<number | void>) {
  let lab: Lab | undefined;
  let ending: Promise<never> | undefined;
  const end = (code: number) =>
    (ending ??= (async () => {
      if (lab) progress('Stopping the lab');
      await lab?.stop();
      // A lab that is still starting is removed by its supervisor, once this process is gone.
      process.exit(code);
    })());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => end(128 + constants.signals[signal]));
  }
  try {
    const need = unmetByMachine();
    if (need) throw new Error(`The lab needs ${need}.`);
    const install = spawnSync(join(__dirname, '../../scripts/install-programs'), ['lab'], { stdio: 'inherit' });
    if (install.status !== 0) throw new Error('The programs that the lab needs could not be installed.');
    lab = await Lab.start({ onProgress: progress });
    await end((await use(lab)) ?? 0);
  } catch (error) {
    if (!ending) console.error((error as Error).message);
    await end(1);
  }
}
