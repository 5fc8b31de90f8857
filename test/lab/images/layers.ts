import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { run } from '../../support/api-server';
import { programsFolder } from '../../support/programs';

/** An uncompressed image layer on disk. */
export interface Layer {
  file: string;
  digest: string;
  size: number;
}

/** What a layer holds, by path in the image. */
export interface Contents {
  /** Programs of this machine. The shared libraries that they load come along. */
  programs?: Record<string, string>;
  links?: Record<string, string>;
  texts?: Record<string, string>;
}

export const cacheFolder = join(programsFolder, 'lab-cache');

export const sha256 = (data: string) => createHash('sha256').update(data).digest('hex');

/** The cache's folder for `key`, which `fill` makes if need be. It appears whole or not at all, so labs may race. */
export async function cached(kind: string, key: unknown, fill: (folder: string) => Promise<void>) {
  const folder = join(cacheFolder, `${kind}-${sha256(JSON.stringify(key)).slice(0, 16)}`);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(cacheFolder, { recursive: true });
  const draft = fs.mkdtempSync(join(cacheFolder, 'draft-'));
  try {
    await fill(draft);
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** Packs a folder, readable by any user. The same files give the same digest. */
export async function packLayer(root: string, file: string): Promise<Layer> {
  const reproducible = ['--sort=name', '--mtime=@0', '--owner=0', '--group=0', '--numeric-owner', '--mode=a+rX'];
  await run('tar', ['--create', '--file', file, ...reproducible, '--directory', root, '.']);
  const hash = createHash('sha256');
  await pipeline(fs.createReadStream(file), hash);
  return { file, digest: `sha256:${hash.digest('hex')}`, size: fs.statSync(file).size };
}

/** The libraries that programs load, by path in the image. A conda program finds its own in `../lib`. */
async function librariesOf(programs: string[]) {
  // ldd fails for a static program, and then there is nothing to add.
  const listing = await run('sh', ['-c', 'ldd "$@" 2>/dev/null || true', 'sh', ...programs]);
  const paths = [...listing.matchAll(/(\/\S+) \(0x/g)].map(([, path]) => resolve(path));
  // Go programs that ldd calls static can still name the loader, so take it from a program that surely has one.
  const [loader] = (await run('ldd', ['/bin/sh'])).match(/\/\S*ld-linux\S+/)!;
  const inImage = (path: string) => (path.startsWith(programsFolder) ? `/usr/local/lib/${basename(path)}` : path);
  return Object.fromEntries([...paths, loader].map((path) => [inImage(path), path]));
}

async function stage(root: string, { programs = {}, links = {}, texts = {} }: Contents) {
  const place = (path: string) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const files = { ...(await librariesOf(Object.values(programs))), ...programs };
  for (const [path, source] of Object.entries(files)) await fs.promises.copyFile(source, place(path));
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, place(path));
  for (const [path, text] of Object.entries(texts)) fs.writeFileSync(place(path), text);
  fs.mkdirSync(join(root, 'tmp'));
  fs.chmodSync(join(root, 'tmp'), 0o1777);
}

/** Builds a layer, or takes it from the cache if none of its programs has changed. */
export async function buildLayer(contents: Contents): Promise<Layer> {
  const stamps = Object.values(contents.programs ?? {}).map((path) => fs.statSync(path).mtimeMs);
  const folder = await cached('layer', [contents, stamps], async (draft) => {
    const root = join(draft, 'root');
    await stage(root, contents);
    const { digest, size } = await packLayer(root, join(draft, 'layer.tar'));
    fs.rmSync(root, { recursive: true });
    fs.writeFileSync(join(draft, 'layer.json'), JSON.stringify({ digest, size }));
  });
  return { file: join(folder, 'layer.tar'), ...JSON.parse(fs.readFileSync(join(folder, 'layer.json'), 'utf8')) };
}
