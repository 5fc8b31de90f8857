import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { editorSchema } from '../lib/api/json-schema';

writeFileSync(join(__dirname, '../dist/schema.json'), `${JSON.stringify(editorSchema(), null, 2)}\n`);
