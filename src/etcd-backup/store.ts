import { copyFile, open, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Where backups are kept. A name appears only once all of its file has arrived. */
export interface Store {
  upload(file: string, name: string): Promise<void>;
  download(name: string, file: string): Promise<void>;
  list(prefix: string): Promise<string[]>;
  remove(name: string): Promise<void>;
}

async function flush(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

export function folderStore(folder: string): Store {
  return {
    async upload(file, name) {
      const draft = join(folder, `.${name}.partial`);
      try {
        await copyFile(file, draft);
        await flush(draft);
        await rename(draft, join(folder, name));
        await flush(folder);
      } finally {
        await rm(draft, { force: true });
      }
    },
    download: (name, file) => copyFile(join(folder, name), file),
    list: async (prefix) => (await readdir(folder)).filter((name) => name.startsWith(prefix)),
    remove: (name) => rm(join(folder, name), { force: true }),
  };
}
