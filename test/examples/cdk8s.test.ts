import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/hsc';

const scratch = scratchFolder();
const root = join(__dirname, '../..');

test('`cdk8s synth` at the root writes a folder for each chart', () => {
  execFileSync('npx', ['cdk8s', 'synth', '--no-check-upgrade', '--output', scratch.path], { cwd: root, stdio: 'pipe' });
  expect(readdirSync(scratch.path)).toEqual(
    expect.arrayContaining(['aws-management', 'prod', 'payments', 'tenant', 'factory', 'adopted']),
  );
  expect(readdirSync(join(scratch.path, 'prod'))).toContain('HostedCluster.prod.k8s.yaml');
});
