// One declaration as Markdown.
import ts from 'typescript';
import { type Declaration, defaultOf, oneLine, type Surface } from './surface';
import { type Member, Types, type TypeText } from './types';

interface Row {
  readonly name: string;
  readonly type: string;
  readonly isOptional: boolean;
  readonly whenUnset?: string;
  readonly comment: string;
}

const LITERAL = /^(['"].*['"]|true|false|\d+|\[.*\]|\{.*\})$/;

/** Outside code spans, a comment's `*`, `_` and `<` are just text. */
const prose = (text: string): string =>
  text.replace(/`[^`]*`|[*_<]/g, (match) => (match.length > 1 ? match : `\\${match}`));

function table(header: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [[header, header.map(() => '---'), ...rows].map(line).join('\n')] : [];
}

function defaultCell({ isOptional, whenUnset = '' }: Row): string {
  if (!isOptional) return '**required**';
  return LITERAL.test(whenUnset) ? `\`${whenUnset}\`` : prose(whenUnset.replace(/^- /, ''));
}

/** Members that only stand in for those of a Chart or an Error. */
const OVERRIDES = /^(toJson\(|readonly name =|static \[Symbol)/;

const isHidden = ({ node }: Member): boolean =>
  Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) ||
  OVERRIDES.test(node.getText());

export class Sections {
  private readonly types: Types;

  constructor(
    private readonly surface: Surface,
    private readonly linkTo: (declaration: Declaration) => string,
  ) {
    this.types = new Types(surface);
  }

  /** The paragraphs under a declaration's heading. */
  of(declaration: Declaration): string[] {
    const comment = prose(this.surface.commentOf(declaration));
    if (ts.isFunctionDeclaration(declaration))
      return [comment, this.call(declaration.name?.text ?? '', declaration, new Map())];

    const shape = this.types.shapeOfDeclaration(declaration, new Map());
    const members = shape.members.filter((member) => !isHidden(member));
    const bases = shape.bases.map((base) => this.markdown(base));
    const parameters = declaration.typeParameters?.map((each) => this.markdown(this.types.text(each, new Map())));
    const isClass = ts.isClassDeclaration(declaration);
    const lead = isClass ? 'Extends' : members.length > 0 ? 'Also has the fields of' : 'Is';
    return [
      comment,
      parameters ? `Type parameters: ${parameters.join(', ')}.` : '',
      bases.length > 0 ? `${lead} ${bases.join(' and ')}.` : '',
      ...this.calls(declaration, members),
      ...this.fields(members, isClass),
    ];
  }

  private calls({ name: owner }: Declaration, members: readonly Member[]): string[] {
    const rows = members.flatMap(({ node, bindings }) => {
      if (ts.isConstructorDeclaration(node)) return [[this.call(`new ${owner?.text}`, node, bindings), '']];
      if (!ts.isMethodDeclaration(node) && !ts.isMethodSignature(node)) return [];
      const prefix = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static ? `${owner?.text}.` : '';
      return [[this.call(prefix + node.name.getText(), node, bindings), prose(this.surface.commentOf(node))]];
    });
    return rows.length > 0 ? [rows.map((row) => `- ${row.filter(Boolean).join('<br>')}`).join('\n')] : [];
  }

  private call(name: string, { parameters, type }: ts.SignatureDeclaration, bindings: Member['bindings']): string {
    const list = parameters.flatMap((each, index) => [
      index > 0 ? ', ' : '',
      ts.isIdentifier(each.name) ? each.name.text : 'props',
      each.questionToken ? '?: ' : ': ',
      ...(each.type ? this.types.text(each.type, bindings) : ['unknown']),
    ]);
    return this.markdown([name, '(', ...list, ')', ...(type ? [': ', ...this.types.text(type, bindings)] : [])]);
  }

  /** What a user writes has a column of defaults. What a user only reads has none. */
  private fields(members: readonly Member[], isClass: boolean): string[] {
    const rows = members.flatMap((member) => this.rows(member, ''));
    if (!isClass && rows.some(({ whenUnset }) => whenUnset !== undefined)) {
      const cells = rows.map((row) => [`\`${row.name}\``, row.type, defaultCell(row), row.comment]);
      return table(['Field', 'Type', 'Default', 'Meaning'], cells);
    }
    const cells = rows.map((row) => [`\`${row.name}${row.isOptional ? '?' : ''}\``, row.type, row.comment]);
    return table([isClass ? 'Property' : 'Field', 'Type', 'Meaning'], cells);
  }

  /** A field of an unnamed object type is followed by that object's fields. */
  private rows({ node, bindings }: Member, prefix: string): Row[] {
    if (!ts.isPropertySignature(node) && !ts.isPropertyDeclaration(node) && !ts.isGetAccessor(node)) return [];
    const name = prefix + node.name.getText().replace(/^['"]|['"]$/g, '');
    const nested = node.type && ts.isTypeLiteralNode(node.type) ? node.type.members : undefined;
    const row = {
      name,
      type: this.markdown(node.type && !nested ? this.types.text(node.type, bindings) : ['object']),
      isOptional: node.questionToken !== undefined,
      whenUnset: defaultOf(node),
      comment: prose(this.surface.commentOf(node)),
    };
    return [row, ...(nested ?? []).flatMap((each) => this.rows({ node: each, bindings }, `${name}.`))];
  }

  private markdown(type: TypeText): string {
    let [done, code] = ['', ''];
    const flush = (): void => {
      const text = oneLine(code.replace(/\/\*\*[^]*?\*\/|\breadonly\b ?/g, '')).replace(/; }/g, ' }');
      if (text) done += `${/^\s/.test(code) ? ' ' : ''}\`${text}\`${/\s$/.test(code) ? ' ' : ''}`;
      code = '';
    };
    for (const part of type) {
      if (typeof part === 'string') code += part;
      else {
        flush();
        done += this.linkTo(part);
      }
    }
    flush();
    return done.trim();
  }
}
