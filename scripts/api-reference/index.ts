import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json';
import { referencePages } from './pages';

/** Compares docs/api with the built declarations, and gives the pages that differ. Unless `isCheck`, it rewrites them. */
export function updateReference(root: string, isCheck: boolean): string[] {
  const entryPoints = Object.entries(manifest.exports)
    .filter(([, file]) => file.endsWith('.js'))
    .map(([key, file]) => [key, join(root, file.replace(/\.js$/, '.d.ts'))] as const);
  const stale: string[] = [];
  for (const [file, text] of referencePages(root, Object.fromEntries(entryPoints))) {
    const path = join(root, 'docs/api', file);
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
    stale.push(`docs/api/${file}`);
    if (isCheck) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return stale;
}
