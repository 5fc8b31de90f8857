import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/hsc';
import { ROOT, shell, testInstalled } from '../../support/installed-package';
import { describeIf } from '../../support/test-data';

describeIf(existsSync(join(ROOT, 'dist/programs')), 'a build: npm run build')('the packed library', () => {
  const { path } = scratchFolder();
  testInstalled(path, async () => {
    const packed = await shell(ROOT, `npm pack --ignore-scripts --silent --pack-destination "${path}"`);
    return `file:${join(path, packed.trim().split('\n').at(-1)!)}`;
  });
});
