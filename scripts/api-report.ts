// From the built declarations, writes a report of every entry point's types to etc/, and the reference to docs/api/.
// With --check it only compares.
import { Extractor, ExtractorConfig, ExtractorLogLevel, type IConfigFile } from '@microsoft/api-extractor';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import manifest from '../package.json';
import { updateReference } from './api-reference';

const root = resolve(__dirname, '..');
const isCheck = process.argv.includes('--check');
const silent = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };

/** One module with a namespace for each entry point, so that the types which they share are reported once. */
function writeAllEntryPoints(): string {
  const path = join(root, 'temp/entry-points.d.ts');
  const lines = Object.entries(manifest.exports)
    .filter(([, file]) => file.endsWith('.js'))
    .map(([entry, file]) => `export * as ${entry.slice(2) || 'root'}EntryPoint from '.${file}';\n`);
  mkdirSync(join(root, 'temp'), { recursive: true });
  writeFileSync(path, lines.join(''));
  return path;
}

const entryPoints = writeAllEntryPoints();

const configObject: IConfigFile = {
  projectFolder: root,
  mainEntryPointFilePath: entryPoints,
  newlineKind: 'lf',
  compiler: {
    overrideTsconfig: {
      files: [entryPoints],
      compilerOptions: { module: 'node16', target: 'es2022', skipLibCheck: true, types: [] },
    },
  },
  apiReport: {
    enabled: true,
    reportFileName: manifest.name,
    reportFolder: join(root, 'etc'),
    reportTempFolder: join(root, 'temp'),
    // A type that is only reached through an export is a promise to users all the same.
    includeForgottenExports: true,
  },
  tsdocMetadata: { enabled: false },
  messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
};

const config = ExtractorConfig.prepare({
  configObject,
  configObjectFullPath: undefined,
  packageJsonFullPath: join(root, 'package.json'),
});
const { apiReportChanged, errorCount } = Extractor.invoke(config, {
  localBuild: !isCheck,
  printApiReportDiff: isCheck,
});

if (isCheck && apiReportChanged)
  console.error('The public API has changed. If you mean it to, run: npm run build && npm run api-report');
const stalePages = updateReference(root, isCheck);
if (isCheck && stalePages.length > 0)
  console.error(`Out of date: ${stalePages.join(', ')}. Run: npm run build && npm run api-report`);

process.exitCode = errorCount > 0 || (isCheck && (apiReportChanged || stalePages.length > 0)) ? 1 : 0;
