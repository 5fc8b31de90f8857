import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { errorCodesPage } from './error-codes';
import { specTypeExports, typeDeclarations } from './type-declarations';

async function main(): Promise<void> {
  for (const [name, source] of Object.entries({ types: typeDeclarations(), 'spec-types': specTypeExports() })) {
    const filepath = join(__dirname, `../lib/api/${name}.generated.ts`);
    writeFileSync(filepath, await format(source, { ...(await resolveConfig(filepath)), filepath }));
  }
  writeFileSync(join(__dirname, '../docs/error-codes.md'), errorCodesPage());
}

void main();
