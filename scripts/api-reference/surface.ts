// Reads the built declarations: what each entry point exports, and what a name in a type refers to.
import ts from 'typescript';

export type Declaration =
  ts.ClassDeclaration | ts.InterfaceDeclaration | ts.TypeAliasDeclaration | ts.FunctionDeclaration;

export interface Export {
  readonly name: string;
  readonly declaration: Declaration;
}

const isDeclaration = (node: ts.Node): node is Declaration =>
  ts.isClassDeclaration(node) ||
  ts.isInterfaceDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isFunctionDeclaration(node);

export class Surface {
  private readonly program: ts.Program;
  private readonly checker: ts.TypeChecker;
  private readonly exported: ReadonlySet<Declaration>;

  constructor(entryFiles: readonly string[]) {
    const options = { module: ts.ModuleKind.Node20, noLib: true, types: [] };
    const host = ts.createCompilerHost(options);
    // Other packages' types are only named, and reading the cloud SDKs would take ten times as long.
    host.resolveModuleNameLiterals = (names, file) =>
      names.map(({ text }) =>
        text.startsWith('.') ? ts.resolveModuleName(text, file, options, host) : { resolvedModule: undefined },
      );
    this.program = ts.createProgram(entryFiles, options, host);
    this.checker = this.program.getTypeChecker();
    this.exported = new Set(entryFiles.flatMap((file) => this.exportsOf(file)).map(({ declaration }) => declaration));
  }

  /** A namespace's members are listed as `namespace.Member`. */
  exportsOf(entryFile: string): Export[] {
    const source = this.program.getSourceFile(entryFile);
    const module = source && this.checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${entryFile} is missing: run npm run build`);
    return this.membersOf(module, '');
  }

  isExported(declaration: Declaration): boolean {
    return this.exported.has(declaration);
  }

  /** What a name refers to, if it is the library's own. */
  resolve(name: ts.Node): Declaration | ts.TypeParameterDeclaration | undefined {
    const symbol = this.checker.getSymbolAtLocation(name);
    const declarations = symbol && this.target(symbol).declarations;
    return declarations?.find((each) => isDeclaration(each) || ts.isTypeParameterDeclaration(each));
  }

  /** Its comment on one line. A member without one takes that of the member which it implements. */
  commentOf(node: ts.NamedDeclaration): string {
    const symbol = node.name && this.checker.getSymbolAtLocation(node.name);
    return oneLine(ts.displayPartsToString(symbol?.getDocumentationComment(this.checker)));
  }

  private target(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  private membersOf(module: ts.Symbol, prefix: string): Export[] {
    return this.checker.getExportsOfModule(module).flatMap((symbol) => {
      const [name, target] = [prefix + symbol.name, this.target(symbol)];
      if (target.flags & ts.SymbolFlags.Module) return this.membersOf(target, `${name}.`);
      const declaration = target.declarations?.find(isDeclaration);
      if (!declaration) throw new Error(`The reference cannot show the export ${name}: teach it in ${__filename}`);
      return { name, declaration };
    });
  }
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function defaultOf(node: ts.Node): string | undefined {
  const tag = ts.getJSDocTags(node).find(({ tagName }) => tagName.text === 'default');
  return tag && oneLine(ts.getTextOfJSDocComment(tag.comment) ?? '');
}
