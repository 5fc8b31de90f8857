import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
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

export const INSTALL = 'npm install --prefer-offline --no-audit --no-fund';

/** What each program of the image says once it has loaded, and finds that it has no settings. */
const FIRST_WORDS = {
  cli: 'Usage: hsc',
  'control-plane-operator': 'POD_NAMESPACE must be set',
  'etcd-backup': 'Usage: etcd-backup',
  'hypershift-operator': 'POD_NAMESPACE must be set',
  'ignition-server': 'No cluster to talk to',
  konnectivity: 'usage: konnectivity',
  'oauth-server': 'Usage: oauth-server',
  'shared-ingress': 'No cluster to talk to',
};

/** Runs a shell command in a folder, as a user would: with nothing of this checkout on the PATH. */
export function shell(folder: string, command: string) {
  const PATH = process.env
    .PATH!.split(':')
    .filter((entry) => !entry.includes('node_modules'))
    .join(':');
  return run('sh', ['-ec', `cd "$1"; ${command}`, 'sh', folder], { env: { PATH, npm_config_local_prefix: '' } });
}

/** Packs the build into a folder, and gives the tarball as a dependency. */
export async function pack(folder: string) {
  const printed = await shell(ROOT, `npm pack --ignore-scripts --silent --pack-destination "${folder}"`);
  return `file:${join(folder, printed.trim().split('\n').at(-1)!)}`;
}

/** Tests of the library as installed from `source()` into a new project. */
export function testInstalled(folder: string, source: () => Promise<string>) {
  const project = join(folder, 'project');

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(
      join(project, 'package.json'),
      JSON.stringify({ private: true, dependencies: { 'hypershift-constructs': await source() } }),
    );
    await shell(project, INSTALL);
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

  test("the Dockerfile's packaged stage finds programs that need nothing else", async () => {
    const context = join(project, 'node_modules/hypershift-constructs');
    const [, source] = /AS packaged\nCOPY (\S+) \/app\n/.exec(readFileSync(join(context, 'Dockerfile'), 'utf8'))!;
    const app = join(folder, 'app');
    cpSync(join(context, source), app, { recursive: true });
    const programs = readdirSync(app).flatMap((name) => /^(.*)\.mjs$/.exec(name)?.[1] ?? []);
    expect(programs).toEqual(expect.arrayContaining(Object.keys(FIRST_WORDS)));
    const node = `env -i HEALTH_HOST=127.0.0.1 HEALTH_PORT=0 "${process.execPath}"`;
    for (const [name, words] of Object.entries(FIRST_WORDS))
      expect(await shell(app, `${node} ${name}.mjs 2>&1 || true`)).toContain(words);
  });

  test('hsc init starts a TypeScript project that works at once', async () => {
    await shell(
      project,
      `npx hsc init --from "${join(ROOT, 'examples/yaml/openshift-export.yaml')}"; ${INSTALL}; npm run typecheck; npm run synth`,
    );
    expect(readFileSync(join(project, 'manifests/clusters-adopted/HostedCluster.adopted.k8s.yaml'), 'utf8')).toContain(
      'infraID: adopted-x7k2p',
    );
  }, 600_000);
}
