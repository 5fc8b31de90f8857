import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/hsc';
import { pack, ROOT, testInstalled } from '../../support/installed-package';
import { describeIf } from '../../support/test-data';

describeIf(existsSync(join(ROOT, 'dist/programs')), 'a build: npm run build')('the packed library', () => {
  const { path } = scratchFolder();
  testInstalled(path, () => pack(path));
});
