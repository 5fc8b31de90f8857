import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hsc, scratchFolder } from '../../support/hsc';
import { INSTALL, pack, ROOT, shell } from '../../support/installed-package';
import { describeIf } from '../../support/test-data';

const UNDER_MOCKS = `
const pulumi = require('@pulumi/pulumi');
const newResource = ({ type, name, inputs }) => (console.log(type), { id: name, state: inputs });
pulumi.runtime.setMocks({ newResource, call: () => ({}) }, 'project', 'stack', true).then(() => require('./main.ts'));
`;

describeIf(existsSync(join(ROOT, 'dist/programs')), 'a build: npm run build')("hsc init's Pulumi project", () => {
  const { path } = scratchFolder();

  test('installs, type-checks and previews under mocks', async () => {
    const project = join(path, 'project');
    expect(await hsc('init', project, '--template', 'pulumi', '--library', await pack(path))).toMatchObject({
      code: 0,
    });
    writeFileSync(join(project, 'mocks.cjs'), UNDER_MOCKS);
    // The provider's install script would download its plugin, which mocks do not need.
    await shell(project, `${INSTALL} --ignore-scripts; npm run typecheck`);
    expect((await shell(project, 'node --import tsx mocks.cjs')).split('\n')).toEqual(
      expect.arrayContaining([
        'kubernetes:core/v1:Service',
        'kubernetes:hypershift-constructs.dev/v1beta1:HostedCluster',
      ]),
    );
  }, 600_000);
});
