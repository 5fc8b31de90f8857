import { admissionRules, type AdmissionRule } from './admission';
import { GROUP, VERSION } from './group';
import { annotatedSchema, type JsonSchema, schemaFor } from './json-schema';
import { KINDS, type KindName } from './kinds';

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
  // The API server drops an empty list of properties, which GitOps tools would then see as drift.
  return node.properties && Object.keys(node.properties).length === 0 ? { ...node, properties: undefined } : node;
}

const column = (name: string, jsonPath: string, type = 'string'): object => ({ name, type, jsonPath });
const conditionOf = (type: string, field: string): string => `.status.conditions[?(@.type=="${type}")].${field}`;
const statusOf = (type: string): object => column(type, conditionOf(type, 'status'));
const messageOf = (type: string): object => column('Message', conditionOf(type, 'message'));

const CLUSTER_COLUMNS = [
  column('Version', '.status.version.history[?(@.state=="Completed")].version'),
  column('Platform', '.spec.platform.type'),
  ...['Available', 'Progressing', 'Degraded'].map(statusOf),
  { ...column('Endpoint', '.status.controlPlaneEndpoint.host'), priority: 1 },
  { ...messageOf('Progressing'), priority: 1 },
];

const PRINTER_COLUMNS: Readonly<Record<KindName, object[]>> = {
  HostedCluster: [column('Valid', conditionOf('ValidConfiguration', 'status')), ...CLUSTER_COLUMNS],
  HostedControlPlane: CLUSTER_COLUMNS,
  NodePool: [
    column('Cluster', '.spec.clusterName'),
    column('Desired', '.spec.replicas', 'integer'),
    column('Nodes', '.status.replicas', 'integer'),
    column('Version', '.status.version'),
    statusOf('Ready'),
    { ...messageOf('Ready'), priority: 1 },
  ],
  SharedIngressMember: [statusOf('Admitted'), messageOf('Admitted')],
};

function definition(kind: KindName, moreRules: readonly AdmissionRule[]): CustomResourceDefinition {
  const { plural, schema } = KINDS[kind];
  const rules = [...admissionRules(kind), ...moreRules];
  const root = schemaFor('BuiltIn', annotatedSchema(schema), structural);
  const properties = {
    ...root.properties,
    apiVersion: { type: 'string' },
    kind: { type: 'string' },
    metadata: { type: 'object' },
    spec: { ...root.properties?.spec, ...(rules.length > 0 && { 'x-kubernetes-validations': rules }) },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), categories: ['hsc'] },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          additionalPrinterColumns: [...PRINTER_COLUMNS[kind], column('Age', '.metadata.creationTimestamp', 'date')],
          subresources: { status: {} },
          schema: { openAPIV3Schema: { ...root, properties, required: ['spec'] } },
        },
      ],
    },
  };
}

/** The built-in operator's CRDs. */
export function customResourceDefinitions(
  moreRules: Partial<Record<KindName, readonly AdmissionRule[]>> = {},
): CustomResourceDefinition[] {
  return (Object.keys(KINDS) as KindName[]).map((kind) => definition(kind, moreRules[kind] ?? []));
}
