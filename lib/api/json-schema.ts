import * as z from 'zod';
import type { FieldMeta } from './fields';
import { API_VERSIONS, type OperatorType } from './group';
import { KINDS } from './kinds';

export interface JsonSchema extends FieldMeta {
  readonly type?: string;
  readonly enum?: readonly string[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly items?: JsonSchema;
  readonly additionalProperties?: JsonSchema | boolean;
  readonly anyOf?: readonly JsonSchema[];
  readonly [keyword: string]: unknown;
}

/** The schema with all of its FieldMeta, for both operators at once. */
export function annotatedSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input' }) as JsonSchema;
}

/** One operator's view of a schema, in standard keywords. `finish` sees each node after its children. */
export function schemaFor(
  operator: OperatorType,
  node: JsonSchema,
  finish: (plain: JsonSchema, annotated: JsonSchema) => JsonSchema,
): JsonSchema {
  const convert = (child: JsonSchema): JsonSchema => schemaFor(operator, child, finish);
  const { title, 'x-only': only, 'x-default': whenUnset, ...rest } = node;
  const plain: Record<string, unknown> = { ...rest };
  delete plain['x-upstream-required'];
  delete plain['x-upstream-fields'];
  if (whenUnset) plain.description = `${node.description} Default: ${whenUnset}.`;
  if (node.items) plain.items = convert(node.items);
  if (node.properties) {
    const fields = Object.entries(node.properties).filter(([, field]) => (field['x-only'] ?? operator) === operator);
    const isRequired = ([name, field]: [string, JsonSchema]): boolean =>
      Boolean(node.required?.includes(name) || (operator === 'Upstream' && field['x-upstream-required']));
    plain.properties = Object.fromEntries(fields.map(([name, field]) => [name, convert(field)]));
    if (fields.some(isRequired)) plain.required = fields.filter(isRequired).map(([name]) => name);
  }
  return finish(plain, node);
}

function forEditors(operator: OperatorType, schema: z.ZodType): JsonSchema {
  return schemaFor(operator, annotatedSchema(schema), ({ format, ...plain }, annotated) => {
    if (!plain.properties) return plain;
    const open = operator === 'Upstream' && annotated['x-upstream-fields'] !== undefined;
    // Exports and hand-written files leave optional fields empty, which YAML reads as null.
    const properties = Object.entries(plain.properties).map(([name, field]) =>
      plain.required?.includes(name) || field.enum || !field.type
        ? [name, field]
        : [name, { ...field, type: [field.type, 'null'] }],
    );
    return { ...plain, properties: Object.fromEntries(properties), additionalProperties: open };
  });
}

/** A JSON Schema for files of HostedClusters and NodePools of either API group. Other kinds pass. */
export function editorSchema(): JsonSchema {
  const operators: OperatorType[] = ['BuiltIn', 'Upstream'];
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'HostedCluster and NodePool',
    allOf: operators.flatMap((operator) =>
      (['HostedCluster', 'NodePool'] as const).map((kind) => ({
        if: {
          type: 'object',
          properties: { apiVersion: { const: API_VERSIONS[operator] }, kind: { const: kind } },
          required: ['apiVersion', 'kind'],
        },
        then: forEditors(operator, KINDS[kind].schema.extend({ status: z.unknown().optional() })),
      })),
    ),
  };
}
