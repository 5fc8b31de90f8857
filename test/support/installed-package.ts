import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './api-server';

export const ROOT = join(__dirname, '../..');

const MAIN_JOB = `
const management = ManagementCluster.fromAttributes();
const stack = new HostedClusterStack(new App(), 'prod', { management, platform: { type: 'AWS', endpointAccess: 'Private' } });
console.log(stack.toJson().map((object) => object.kind).join(' '));
`;

const IMPORTS =
  "import { App } from 'cdk8s';\nimport { HostedClusterStack, ManagementCluster } from 'hypershift-constructs';";
const REQUIRES =
  "const { App } = require('cdk8s');\nconst { HostedClusterStack, ManagementCluster } = require('hypershift-constructs');";

/** Runs a shell command in a folder, as a user would: with nothing of this checkout on the PATH. */
export function shell(folder: string, command: string) {
  const PATH = process.env
    .PATH!.split(':')
    .filter((entry) => !entry.includes('node_modules'))
    .join(':');
  return run('sh', ['-ec', `cd "$1"; ${command}`, 'sh', folder], { env: { PATH, npm_config_local_prefix: '' } });
}

/** Tests of the library as installed from `source()` into a new project. */
export function testInstalled(folder: string, source: () => Promise<string>) {
  const project = join(folder, 'project');
  const install = 'npm install --prefer-offline --no-audit --no-fund';

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(
      join(project, 'package.json'),
      JSON.stringify({ private: true, dependencies: { 'hypershift-constructs': await source() } }),
    );
    await shell(project, install);
  }, 1_200_000);

  test('brings no Pulumi package, and none that only the programs need', () => {
    expect(
      ['@pulumi', '@kubernetes', 'commander'].filter((name) => existsSync(join(project, 'node_modules', name))),
    ).toEqual([]);
  });

  test.each([
    ['job.cjs', REQUIRES],
    ['job.mjs', IMPORTS],
  ])('%s does the main job', async (name, header) => {
    writeFileSync(join(project, name), header + MAIN_JOB);
    expect(await shell(project, `node ${name}`)).toMatch(/^Namespace .*Deployment.* HostedCluster\n$/);
  });

  test('hsc runs, also on standard input and with the diagrams', async () => {
    const example = join(ROOT, 'examples/yaml/gcp.yaml');
    expect(await shell(project, `npx hsc synth - <"${example}"`)).toContain('kind: HostedCluster');
    expect(await shell(project, `npx hsc explain "${example}" --format svg`)).toContain('</svg>');
    expect(await shell(project, `node -p "require('hypershift-constructs/schema.json').title"`)).toContain(
      'HostedCluster',
    );
  });

  test('hsc init starts a TypeScript project that works at once', async () => {
    await shell(
      project,
      `npx hsc init --from "${join(ROOT, 'examples/yaml/openshift-export.yaml')}"; ${install}; npm run typecheck; npm run synth`,
    );
    expect(readFileSync(join(project, 'manifests/clusters-adopted/HostedCluster.adopted.k8s.yaml'), 'utf8')).toContain(
      'infraID: adopted-x7k2p',
    );
  }, 600_000);
}
