import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { name as LIBRARY } from '../../../package.json';

export interface PackageManifest {
  readonly name?: string;
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

export function readManifest(folder: string): PackageManifest | undefined {
  const path = join(folder, 'package.json');
  try {
    return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as PackageManifest) : undefined;
  } catch (error) {
    throw new Error(`${path} cannot be read (${(error as Error).message}): mend it first`);
  }
}

/** What a new project should depend on to get the library that `program` belongs to, wherever that came from. */
export function librarySource(program: string): string | undefined {
  for (let folder = dirname(realpathSync(program)); folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = readManifest(folder);
    if (manifest?.name === LIBRARY && existsSync(join(folder, '.git'))) return `git+${pathToFileURL(folder).href}`;
    const source = manifest?.dependencies?.[LIBRARY] ?? manifest?.devDependencies?.[LIBRARY];
    if (source) return source.startsWith('file:') ? `file:${resolve(folder, source.slice('file:'.length))}` : source;
  }
  return undefined;
}
