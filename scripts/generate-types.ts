import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { typeDeclarations } from './type-declarations';

async function main(): Promise<void> {
  const filepath = join(__dirname, '../lib/api/types.generated.ts');
  writeFileSync(filepath, await format(typeDeclarations(), { ...(await resolveConfig(filepath)), filepath }));
}

void main();
