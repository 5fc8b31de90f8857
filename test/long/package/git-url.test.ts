import { scratchFolder } from '../../support/hsc';
import { ROOT, testInstalled } from '../../support/installed-package';

// npm installs every development dependency and builds the last commit, which takes minutes.
describe('the library from a git URL', () => testInstalled(scratchFolder().path, async () => `git+file://${ROOT}`));
