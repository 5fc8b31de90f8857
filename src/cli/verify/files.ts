import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** cdk8s writes this beside its manifests. */
const NOT_OUTPUT = 'construct-metadata.json';

/** The paths, with each folder replaced by the YAML and JSON files beneath it. */
export function filesIn(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
    const entries = readdirSync(path, { withFileTypes: true }).filter(
      ({ name }) => !name.startsWith('.') && name !== NOT_OUTPUT,
    );
    const wanted = entries.filter((entry) => entry.isDirectory() || /\.(ya?ml|json)$/.test(entry.name));
    return filesIn(wanted.map(({ name }) => join(path, name)).sort());
  });
}
