// Writes a report of each entry point's types to etc/, from the built declarations. With --check it only compares.
import { Extractor, ExtractorConfig, ExtractorLogLevel, type IConfigFile } from '@microsoft/api-extractor';
import { join, resolve } from 'node:path';
import manifest from '../package.json';

const root = resolve(__dirname, '..');
const isCheck = process.argv.includes('--check');
const silent = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };

function reportOn(name: string, declarations: string): boolean {
  const configObject: IConfigFile = {
    projectFolder: root,
    mainEntryPointFilePath: declarations,
    newlineKind: 'lf',
    compiler: { overrideTsconfig: { files: [declarations], compilerOptions: { module: 'node16', target: 'es2022', skipLibCheck: true, types: [] } } },
    apiReport: {
      enabled: true,
      reportFileName: name,
      reportFolder: join(root, 'etc'),
      reportTempFolder: join(root, 'temp'),
      // A type that is only reached through an export is a promise to users all the same.
      includeForgottenExports: true,
    },
    tsdocMetadata: { enabled: false },
    messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
  };
  const config = ExtractorConfig.prepare({ configObject, configObjectFullPath: undefined, packageJsonFullPath: join(root, 'package.json') });
  return !Extractor.invoke(config, { localBuild: !isCheck, printApiReportDiff: isCheck }).apiReportChanged;
}

const stale = Object.entries(manifest.exports)
  .filter(([, file]) => file.endsWith('.js'))
  .filter(([entry, file]) => !reportOn(entry === '.' ? manifest.name : entry.slice(2), join(root, file.replace(/js$/, 'd.ts'))));

if (isCheck && stale.length > 0) {
  console.error('The public API has changed. If you mean it to, run: npm run build && npm run api-report');
  process.exitCode = 1;
}
