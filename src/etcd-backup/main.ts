import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Secret, messageOf } from '../runtime';
import { readArchive } from './archive';
import type { Settings } from './task';
import { readValue, runTask } from './tasks';

/** The kubelet copies this file into the pod's status, where the operator reads it. */
const TERMINATION_LOG = '/dev/termination-log';

/** For people: gives the snapshot and the keys as files. */
async function unpack([command, archive, passphraseFile, folder]: string[]): Promise<string> {
  if (command !== 'unpack' || !archive || !passphraseFile || !folder) {
    throw new Error('Usage: etcd-backup.mjs unpack BACKUP PASSPHRASE_FILE FOLDER');
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { secrets, version } = await readArchive(archive, readValue(passphraseFile), join(folder, 'snapshot.db'));
  for (const [name, data] of Object.entries(secrets)) {
    writeFileSync(join(folder, `${name}.json`), JSON.stringify({ ...Secret.type, metadata: { name }, data }), {
      mode: 0o600,
    });
  }
  return `${folder} now holds the snapshot and the keys of a Kubernetes ${version} cluster.`;
}

async function main(settings: string | undefined): Promise<never> {
  const end = (message: string, code: number): never => {
    (code === 0 ? console.log : console.error)(message);
    if (settings) writeFileSync(TERMINATION_LOG, message);
    return process.exit(code);
  };
  // As the first process of a container, it would otherwise ignore the signal.
  process.once('SIGTERM', () => end('It was stopped before it had finished.', 1));
  try {
    return end(await (settings ? runTask(JSON.parse(settings) as Settings) : unpack(process.argv.slice(2))), 0);
  } catch (error) {
    return end(messageOf(error), 1);
  }
}

void main(process.env.SETTINGS);
