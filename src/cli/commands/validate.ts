import { type Command, Option } from 'commander';
import type { Problem } from '../../../lib/api/problems';
import { type DeclarationFlags, readDeclarations, readingDeclarations } from '../declarations';
import { exitCodeFor, problemsAsText, type Terminal } from '../terminal';

function problemsAsJson(problems: readonly Problem[]): string {
  const rows = problems.map(({ severity, code, file = null, line = null, path, message }) => ({
    severity,
    code,
    file,
    line,
    path,
    message,
  }));
  return `${JSON.stringify(rows, null, 2)}\n`;
}

const FORMATS = { text: problemsAsText, json: problemsAsJson };

export function addValidate(program: Command, terminal: Terminal): void {
  readingDeclarations(program.command('validate'))
    .description('report every problem at once')
    .addOption(new Option('--format <format>', 'how to print them').choices(Object.keys(FORMATS)).default('text'))
    .action((files: string[], flags: DeclarationFlags & { format: keyof typeof FORMATS }) => {
      const { problems } = readDeclarations(files, flags);
      terminal.out(FORMATS[flags.format](problems));
      terminal.exitCode = exitCodeFor(problems);
    });
}
