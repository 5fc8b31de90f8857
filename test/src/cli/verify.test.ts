import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DNS, find, stack } from '../../lib/reachability/outputs';
import { clusterObject } from '../../support/declarations';
import { hsc, scratchFolder } from '../../support/hsc';

const { file, path } = scratchFolder();
const open = () => stack({ platform: { type: 'KubeVirt' }, publishing: DNS });
const closed = () => stack({ platform: { type: 'GCP' } });

test('a sound cluster is verified, with its assumptions', async () => {
  const { code, out } = await hsc('verify', file(...open()));
  expect(code).toBe(0);
  expect(out).toMatch(/APIServer +reached +api-prod.hcp.example.com +public load balancer > HCP router/);
  expect(out).toContain('Assumed\n    external-dns publishes annotated Services');
  expect(out).toMatch(/Verified: 12 reached\n$/);
});

test('--steps names each resource on a path', async () => {
  const { out } = await hsc('verify', file(...open()), '--steps');
  expect(out).toMatch(/router +ConfigMap clusters-prod\/router +frontend public, backend kube-apiserver_6443/);
});

test('a broken path fails, at the line of the object at fault', async () => {
  const objects = open();
  const service = find(objects, 'Service', 'kube-apiserver');
  service.spec.selector = { app: 'api' };
  const name = file(service, ...objects.filter((each) => each !== service));
  const { code, out } = await hsc('verify', name, '--format', 'json');
  expect(code).toBe(1);
  expect(JSON.parse(out).verdict).toBe('failed');
  expect(JSON.parse(out).clusters[0].paths.dataPlane.APIServer).toBeNull();
  expect(JSON.parse(out).findings).toEqual([
    {
      severity: 'error',
      code: 'path-broken',
      cluster: 'prod',
      namespace: 'clusters',
      stage: 'service',
      resource: 'Service clusters-prod/kube-apiserver',
      file: name,
      line: 1,
      message: 'its selector app=api matches no known pod (the internet and workers to APIServer)',
    },
  ]);
});

test.each([
  ['a private link that is made elsewhere', closed],
  ['an edge that the upstream operator builds', () => [clusterObject('Upstream')]],
  ['a declaration that was not synthesized', () => [clusterObject('BuiltIn')]],
])('%s is never called verified, and fails with --strict', async (_what, objects) => {
  expect(await hsc('verify', file(...objects()))).toMatchObject({
    code: 0,
    out: expect.stringMatching(/Not proven: .*unknown\n$/),
  });
  expect(await hsc('verify', file(...objects()), '--strict')).toMatchObject({ code: 1 });
});

test.each([
  ['--private-only', 'private-only'],
  ['--require-allowed-cidr-blocks', 'allowed-cidr-blocks-required'],
  ['--allowed-releases=1.33.x', 'allowed-releases'],
])('%s is a rule', async (flag, rule) => {
  expect(await hsc('verify', file(...open()), flag)).toMatchObject({
    code: 1,
    out: expect.stringContaining(`[${rule}]`),
  });
});

test('reads the folder that hsc synth writes', async () => {
  const folder = join(path, 'out');
  await hsc('synth', file(clusterObject('BuiltIn')), '-o', folder);
  mkdirSync(join(folder, '.git'));
  writeFileSync(join(folder, '.git', 'stray.json'), '{');
  writeFileSync(join(folder, 'README.md'), 'not: [yaml');
  expect(await hsc('verify', folder)).toMatchObject({ code: 0, out: expect.stringContaining('Verified') });

  await hsc('synth', file(clusterObject('BuiltIn', {}, { name: 'linked' })), '-o', join(path, 'elsewhere'));
  symlinkSync(join(path, 'elsewhere'), join(folder, 'link'));
  expect((await hsc('verify', folder)).out).toContain('clusters/linked');
});

describe("Pulumi's files", () => {
  const states = () =>
    open().map((inputs, index) => ({
      urn: `urn:pulumi:dev::project::kubernetes:${inputs.apiVersion}:${inputs.kind}::${index}`,
      inputs,
    }));
  const steps = (op: string) => states().map((newState) => ({ op, newState }));

  test('a stack export is read without the resources that await deletion, and no secret is shown', async () => {
    const resources: any[] = states();
    const router = resources.find(({ inputs }) => inputs.kind === 'ConfigMap');
    const doomed = { ...router, delete: true, inputs: { ...router.inputs, data: {} } };
    expect((await hsc('verify', file({ version: 3, deployment: { resources: [...resources, doomed] } }))).code).toBe(0);

    router.inputs.data = { '4dabf18193072939515e22adb298388d': '1b47061264138c4ac30d75fd1eb44270', plaintext: 'hush' };
    const { code, out } = await hsc('verify', file({ version: 3, deployment: { resources } }));
    expect([code, out.includes('[not-understood]'), out.includes('hush')]).toEqual([1, true, false]);
  });

  test('a preview is read as the stack will be', async () => {
    const preview = steps('same');
    expect((await hsc('verify', file({ steps: preview, changeSummary: { same: preview.length } }))).code).toBe(0);
    preview.find(({ newState }) => newState.inputs.kind === 'Deployment')!.op = 'delete';
    expect((await hsc('verify', file({ steps: preview }))).out).toContain('[path-broken]');
  });

  test.each([
    [{ steps: steps('update').slice(-1), changeSummary: { same: 12, update: 1 } }, '--show-sames'],
    [{ steps: steps('create'), diagnostics: [{ severity: 'error' }] }, 'the preview failed'],
  ])('a preview that is not whole is refused', async (preview, cure) => {
    expect(await hsc('verify', file(preview))).toEqual({ code: 1, out: '', err: expect.stringContaining(cure) });
  });
});

test.each([
  [() => [file({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' } })], 1, 'holds no HostedCluster'],
  [() => [file({ spec: { platform: { type: 'None' } } })], 1, 'run hsc synth on it first'],
  [() => [join(path, 'missing.yaml')], 2, 'no such file'],
  [() => [file(...open()), '--allowed-releases', 'newest'], 2, 'range of versions'],
])('bad input is refused (%#)', async (args, code, message) => {
  expect(await hsc('verify', ...args())).toEqual({ code, out: '', err: expect.stringContaining(message) });
});
