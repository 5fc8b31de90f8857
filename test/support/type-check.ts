import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '../..');

/** The compiler's complaints about each text, as if it were a file at that path in the project. */
export function typeErrorsByPath(sources: ReadonlyMap<string, string>) {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const options = {
    ...ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, ROOT).options,
    incremental: false,
  };
  const files = new Map([...sources].map(([path, text]) => [join(ROOT, path), text]));
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => files.get(path) ?? readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  const errorsIn = (file: ts.SourceFile) =>
    [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start, messageText }) => ({
        line: file.text.split('\n')[file.getLineAndCharacterOfPosition(start!).line],
        message: ts.flattenDiagnosticMessageText(messageText, '\n'),
      }),
    );
  return new Map([...sources.keys()].map((path) => [path, errorsIn(program.getSourceFile(join(ROOT, path))!)]));
}

/** The compiler's complaints about texts that import the library, as if each were a file at the project's root. */
export function typeErrors(sources: string[]) {
  return [...typeErrorsByPath(new Map(sources.map((text, index) => [`sample-${index}.ts`, text]))).values()].flat();
}
