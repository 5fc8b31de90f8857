import { hostedClusterSpec } from '../lib/api/hosted-cluster';
import { annotatedSchema, type JsonSchema } from '../lib/api/json-schema';
import { KINDS } from '../lib/api/kinds';
import { nodePoolSpec } from '../lib/api/node-pool';

const HEADING = '// Generated from the schemas in this folder by `npm run generate`.';
const OPERATOR_NOTES = { BuiltIn: 'Built-in operator only.', Upstream: 'Upstream operator only.' };

function comment(field: JsonSchema, isRequired: boolean): string {
  const only = field['x-only'];
  const sentences = [
    field.description,
    only && OPERATOR_NOTES[only],
    field['x-upstream-required'] && !field['x-default'] && 'The upstream operator requires it.',
  ];
  const summary = sentences.filter(Boolean).join(' ').replaceAll('*/', '*\\/');
  if (isRequired) return `/** ${summary} */`;
  const whenUnset = field.default === undefined ? `- ${field['x-default'] ?? 'none'}` : JSON.stringify(field.default);
  return `/**\n * ${summary}\n * @default ${whenUnset}\n */`;
}

/**
 * Plain interfaces for the API schemas. Types inferred from zod would cost users the comments on each field, and put
 * zod into their type checks and error messages.
 */
export function typeDeclarations(): string {
  const declared = new Map<string, string>();

  function members(node: JsonSchema): string {
    const lines = Object.entries(node.properties ?? {}).map(([name, field]) => {
      const isRequired = node.required?.includes(name) ?? false;
      return `${comment(field, isRequired)}\nreadonly '${name}'${isRequired ? '' : '?'}: ${typeOf(field)};`;
    });
    return `{\n${lines.join('\n')}\n}`;
  }

  function anonymousType(node: JsonSchema): string {
    if (node.properties) return members(node);
    if (node.enum) return node.enum.map((value) => `'${value}'`).join(' | ');
    if (node.anyOf) return node.anyOf.map(typeOf).join(' | ');
    if (node.items) return `readonly (${typeOf(node.items)})[]`;
    if (typeof node.additionalProperties === 'object') {
      return `Readonly<Record<string, ${typeOf(node.additionalProperties)}>>`;
    }
    return node.type === 'integer' ? 'number' : (node.type ?? 'unknown');
  }

  function typeOf(node: JsonSchema): string {
    const type = anonymousType(node);
    if (!node.title) return type;
    const declaration = node.properties
      ? `export interface ${node.title} ${type}`
      : `export type ${node.title} = ${type};`;
    if ((declared.get(node.title) ?? declaration) !== declaration)
      throw new Error(`Two schemas are called ${node.title}`);
    declared.set(node.title, declaration);
    return node.title;
  }

  for (const { schema } of Object.values(KINDS)) typeOf(annotatedSchema(schema));
  const sorted = [...declared.keys()].sort().map((title) => declared.get(title));
  return [HEADING, ...sorted].join('\n\n');
}

function titlesIn({ title, properties = {}, items }: JsonSchema): string[] {
  return [...(title ? [title] : []), ...[...Object.values(properties), ...(items ? [items] : [])].flatMap(titlesIn)];
}

/** The public `api` namespace: the types of what users write, and none of what the operator reports. */
export function specTypeExports(): string {
  const titles = new Set([hostedClusterSpec, nodePoolSpec].map(annotatedSchema).flatMap(titlesIn));
  return `${HEADING}\n\nexport type { ${[...titles].sort().join(', ')}, } from './types.generated';`;
}
