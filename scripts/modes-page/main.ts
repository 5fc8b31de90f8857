import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { modesPage } from './page';

writeFileSync(join(__dirname, '../../docs/modes.md'), modesPage());
