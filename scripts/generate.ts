import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { errorCodesPage } from './error-codes';
import { typeDeclarations } from './type-declarations';

async function main(): Promise<void> {
  const filepath = join(__dirname, '../lib/api/types.generated.ts');
  writeFileSync(filepath, await format(typeDeclarations(), { ...(await resolveConfig(filepath)), filepath }));
  writeFileSync(join(__dirname, '../docs/error-codes.md'), errorCodesPage());
}

void main();
