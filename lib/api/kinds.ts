import * as z from 'zod';
import { block, dnsLabel, objectName, opaque, optional, required, stringMap, text } from './fields';
import { hostedClusterSpec } from './hosted-cluster';
import { nodePoolSpec } from './node-pool';
import { nodePoolStatus } from './node-pool-status';
import { sharedIngressMemberSpec } from './shared-ingress-member';
import { hostedClusterStatus, sharedIngressMemberStatus } from './status';

const serverSet = (schema: z.ZodType): z.ZodType => optional(schema, 'Set by the API server.');

const metadata = block(
  'ObjectMetadata',
  {
    name: required(objectName, 'The name of the object.'),
    namespace: optional(dnsLabel, 'The namespace of the object.'),
    labels: optional(stringMap, 'Labels.'),
    annotations: optional(stringMap, 'Annotations.'),
    finalizers: optional(z.array(text), 'What must finish before the object goes.'),
    ownerReferences: optional(z.array(opaque), 'The objects whose deletion takes this one along.'),
    uid: serverSet(text),
    resourceVersion: serverSet(text),
    generation: serverSet(z.int()),
    creationTimestamp: serverSet(text),
    deletionTimestamp: serverSet(text),
  },
  'deletionGracePeriodSeconds generateName managedFields selfLink',
);

export interface KindDefinition {
  readonly plural: string;
  readonly schema: z.ZodObject;
}

function define(kind: string, plural: string, description: string, spec: z.ZodType, status: z.ZodType): KindDefinition {
  const schema = z.object({
    apiVersion: required(text, 'The API group and version.'),
    kind: required(z.enum([kind]), 'The kind of object.'),
    metadata: required(metadata, 'Its name, labels and annotations.'),
    spec: required(spec, 'What is wanted.'),
    status: optional(status, 'What the operator has observed.'),
  });
  return { plural, schema: schema.meta({ title: `${kind}Object`, description }) };
}

/** Every custom resource of the built-in operator. HostedCluster and NodePool also describe upstream's. */
export const KINDS = {
  HostedCluster: define(
    'HostedCluster',
    'hostedclusters',
    'A Kubernetes cluster whose control plane runs as pods on the management cluster.',
    hostedClusterSpec,
    hostedClusterStatus,
  ),
  HostedControlPlane: define(
    'HostedControlPlane',
    'hostedcontrolplanes',
    "The operator's copy of a HostedCluster, inside its control plane namespace.",
    hostedClusterSpec,
    hostedClusterStatus,
  ),
  NodePool: define(
    'NodePool',
    'nodepools',
    'A group of like workers of one HostedCluster.',
    nodePoolSpec,
    nodePoolStatus,
  ),
  SharedIngressMember: define(
    'SharedIngressMember',
    'sharedingressmembers',
    'A claim to hostnames on the shared ingress, for Services in the same namespace.',
    sharedIngressMemberSpec,
    sharedIngressMemberStatus,
  ),
} as const;

export type KindName = keyof typeof KINDS;
