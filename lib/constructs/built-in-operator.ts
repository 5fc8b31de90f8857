import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import * as z from 'zod';
import { image } from '../api/fields';
import { OPERATOR_NAMESPACES } from '../api/group';
import { builtInDefinitions } from '../publishing/admission';
import { builtInOperatorManifests } from './built-in-operator-manifests';
import { addRestrictedNamespace } from './namespace';

export interface BuiltInOperatorOptions {
  readonly type: 'BuiltIn';
  /** The image that this project's Dockerfile builds, in your registry. */
  readonly image: string;
  /**
   * One leads, and the others stand by.
   * @default 2
   */
  readonly replicas?: number;
}

export const builtInOperatorOptions = z.object({
  type: z.enum(['BuiltIn']),
  image,
  replicas: z.int().min(1).optional(),
});

/** This project's operator, with its CRDs. */
export class BuiltInOperator extends Construct {
  readonly namespace: ApiObject;
  readonly deployment: ApiObject;

  /** @internal */
  constructor(scope: Construct, id: string, options: BuiltInOperatorOptions, openShift: boolean) {
    super(scope, id);
    for (const definition of builtInDefinitions()) new ApiObject(this, definition.metadata.name, definition);
    this.namespace = addRestrictedNamespace(this, OPERATOR_NAMESPACES.BuiltIn);
    const { rights, deployment } = builtInOperatorManifests({
      ...options,
      namespace: OPERATOR_NAMESPACES.BuiltIn,
      openShift,
    });
    for (const object of rights) new ApiObject(this, `${object.kind}-${object.metadata?.name}`, object);
    this.deployment = new ApiObject(this, 'Deployment', deployment);
  }
}
