import { GROUP, VERSION } from './group';
import { annotatedSchema, type JsonSchema, schemaFor } from './json-schema';
import { type KindDefinition, KINDS } from './kinds';

export interface CustomResourceDefinition {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string };
  readonly spec: object;
}

/** Kubernetes takes only "structural" schemas, which have their own words for unions and free-form objects. */
function structural(node: JsonSchema): JsonSchema {
  const { anyOf, additionalProperties, ...rest } = node;
  if (anyOf) {
    const pattern = anyOf.find((choice) => choice.pattern)?.pattern;
    return { ...rest, ...(pattern ? { pattern } : {}), 'x-kubernetes-int-or-string': true };
  }
  if (typeof additionalProperties === 'object' && !additionalProperties.type) {
    return { ...rest, 'x-kubernetes-preserve-unknown-fields': true };
  }
  return node;
}

function definition(kind: string, { plural, schema }: KindDefinition): CustomResourceDefinition {
  const root = schemaFor('BuiltIn', annotatedSchema(schema), structural);
  const properties = {
    ...root.properties,
    apiVersion: { type: 'string' },
    kind: { type: 'string' },
    metadata: { type: 'object' },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase() },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {} },
          schema: { openAPIV3Schema: { ...root, properties, required: ['spec'] } },
        },
      ],
    },
  };
}

/** The built-in operator's CRDs. */
export function customResourceDefinitions(): CustomResourceDefinition[] {
  return Object.entries(KINDS).map(([kind, kindDefinition]) => definition(kind, kindDefinition));
}
