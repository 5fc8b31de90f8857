import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

/** The Pulumi packages that an entry point imports, through all of its own modules. */
function pulumiPackagesOf(entryPoint: string) {
  const entryPoints = [resolve(__dirname, '../../../lib', entryPoint, 'index.ts')];
  const { metafile } = buildSync({
    entryPoints,
    bundle: true,
    packages: 'external',
    platform: 'node',
    write: false,
    metafile: true,
  });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  return [...new Set(imported.filter((path) => path.startsWith('@pulumi/')).map((path) => path.split('/')[1]))].sort();
}

test.each([
  ['.', []],
  ['pulumi', ['kubernetes', 'pulumi']],
  ['pulumi/aws', ['aws', 'kubernetes', 'pulumi']],
  ['pulumi/azure', ['azure-native', 'kubernetes', 'pulumi']],
  ['pulumi/gcp', ['gcp', 'kubernetes', 'pulumi']],
])('the entry point %s loads only the Pulumi packages %j', (entryPoint, packages) => {
  expect(pulumiPackagesOf(entryPoint)).toEqual(packages);
});
