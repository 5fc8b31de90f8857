// Shows types as users meet them: a helper type that is not exported is written out, with its parameters filled in.
import ts from 'typescript';
import { type Declaration, oneLine, type Surface } from './surface';

/** The text of a type, in which a declaration stands for a link to it. */
export type TypeText = readonly (string | Declaration)[];

/** What each type parameter stands for. */
export type Bindings = ReadonlyMap<ts.Node, TypeText>;

export interface Member {
  readonly node: ts.TypeElement | ts.ClassElement;
  readonly bindings: Bindings;
}

/** The members to list, and the types that add more and are shown elsewhere. */
export interface Shape {
  readonly members: readonly Member[];
  readonly bases: readonly TypeText[];
}

type Reference = ts.TypeReferenceNode | ts.ExpressionWithTypeArguments;

const MAX_INLINE_CHOICES = 4;

const isReference = (node: ts.Node): node is Reference =>
  ts.isTypeReferenceNode(node) || ts.isExpressionWithTypeArguments(node);

const nameOf = (node: Reference): ts.Node => (ts.isTypeReferenceNode(node) ? node.typeName : node.expression);

const isShortChoice = (type: ts.TypeNode): boolean =>
  ts.isUnionTypeNode(type) && type.types.length <= MAX_INLINE_CHOICES && type.types.every(ts.isLiteralTypeNode);

const merge = (shapes: readonly Shape[]): Shape => ({
  members: shapes.flatMap(({ members }) => members),
  bases: shapes.flatMap(({ bases }) => bases),
});

export class Types {
  constructor(private readonly surface: Surface) {}

  text(node: ts.Node, bindings: Bindings): TypeText {
    if (ts.isJSDoc(node)) return [];
    if (ts.isImportTypeNode(node) && node.qualifier && !node.typeArguments) return this.name(node.qualifier, bindings);
    if (isReference(node)) return this.reference(node, bindings);
    const source = node.getSourceFile().text;
    const parts: (string | Declaration)[] = [];
    let position = node.getStart();
    node.forEachChild((child) => {
      parts.push(source.slice(position, child.getStart(undefined, true)), ...this.text(child, bindings));
      position = child.end;
    });
    return [...parts, source.slice(position, node.end)];
  }

  shapeOfDeclaration(declaration: Declaration, bindings: Bindings): Shape {
    if (ts.isFunctionDeclaration(declaration)) return { members: [], bases: [] };
    if (ts.isTypeAliasDeclaration(declaration)) return this.shapeOfType(declaration.type, bindings);
    const extended = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
    const inherited = merge((extended?.types ?? []).map((type) => this.shapeOfType(type, bindings)));
    const own = [...declaration.members].map((node) => ({ node, bindings }));
    const isOverridden = ({ node }: Member): boolean =>
      ts.isConstructorDeclaration(node) || own.some((each) => each.node.name?.getText() === node.name?.getText());
    return { members: [...own, ...inherited.members.filter((each) => !isOverridden(each))], bases: inherited.bases };
  }

  private shapeOfType(type: ts.TypeNode, bindings: Bindings): Shape {
    if (ts.isTypeLiteralNode(type)) return { members: type.members.map((node) => ({ node, bindings })), bases: [] };
    if (ts.isIntersectionTypeNode(type)) return merge(type.types.map((each) => this.shapeOfType(each, bindings)));
    const target = isReference(type) ? this.surface.resolve(nameOf(type)) : undefined;
    if (!isReference(type) || !target || ts.isTypeParameterDeclaration(target) || this.surface.isExported(target))
      return { members: [], bases: [this.text(type, bindings)] };
    return this.shapeOfDeclaration(target, this.bind(target, type, bindings));
  }

  private bind(target: Declaration, { typeArguments }: Reference, bindings: Bindings): Bindings {
    return new Map(
      target.typeParameters?.map((parameter, index) => [
        parameter,
        this.text(typeArguments?.[index] ?? parameter.default ?? parameter.name, bindings),
      ]),
    );
  }

  private reference(node: Reference, bindings: Bindings): TypeText {
    const name = this.name(nameOf(node), bindings);
    const list = node.typeArguments?.flatMap((each, index) => [index > 0 ? ', ' : '', ...this.text(each, bindings)]);
    if (!list) return name;
    return oneLine(nameOf(node).getText()) === 'Readonly' ? list : [...name, '<', ...list, '>'];
  }

  private name(name: ts.Node, bindings: Bindings): TypeText {
    const target = this.surface.resolve(name);
    if (!target) return [name.getText().replace(/^pulumi\./, '')];
    if (ts.isTypeParameterDeclaration(target)) return bindings.get(target) ?? [name.getText()];
    const isChoice = ts.isTypeAliasDeclaration(target) && isShortChoice(target.type);
    // Next to [] or &, a union would need brackets.
    const { parent } = name.parent;
    const bindsTighter = ts.isArrayTypeNode(parent) || ts.isIntersectionTypeNode(parent);
    return isChoice && !bindsTighter ? this.text(target.type, bindings) : [target];
  }
}
