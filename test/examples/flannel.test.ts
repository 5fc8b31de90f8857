import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseYaml, scratchFolder } from '../support/hsc';

const scratch = scratchFolder();

test('the Flannel example hands the manifest to its cluster unchanged', () => {
  const manifest = '---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: kube-flannel\n';
  const args = ['--import', 'tsx', 'examples/cdk8s/flannel.ts', scratch.file(manifest)];
  const objects = parseYaml(execFileSync(process.execPath, args, { cwd: join(__dirname, '../..'), encoding: 'utf8' }));
  const { metadata, spec } = objects.find(({ kind }) => kind === 'HostedCluster');
  expect(objects.find(({ kind }) => kind === 'ConfigMap')).toMatchObject({
    metadata: { name: spec.guestManifests[0].name, namespace: metadata.namespace },
    data: { 'kube-flannel.yml': manifest },
  });
});
