import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** cdk8s writes the first beside its manifests. */
const NOT_OUTPUT = ['construct-metadata.json', 'node_modules'];

/** It follows links, as whatever applies the folder will. */
const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The paths, with each folder replaced by the YAML and JSON files beneath it. */
export function filesIn(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!isFolder(path)) return path;
    const names = readdirSync(path).filter((name) => !name.startsWith('.') && !NOT_OUTPUT.includes(name));
    const entries = names.sort().map((name) => join(path, name));
    return filesIn(entries.filter((entry) => /\.(ya?ml|json)$/i.test(entry) || isFolder(entry)));
  });
}
