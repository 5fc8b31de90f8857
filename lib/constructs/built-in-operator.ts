import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import * as z from 'zod';
import { customResourceDefinitions } from '../api/crds';
import { image } from '../api/fields';
import { OPERATOR_NAMESPACES } from '../api/group';
import { addRestrictedNamespace } from './namespace';

export interface BuiltInOperatorOptions {
  readonly type: 'BuiltIn';
  /** The image that this project's Dockerfile builds, in your registry. */
  readonly image: string;
}

export const builtInOperatorOptions = z.object({ type: z.enum(['BuiltIn']), image });

/** This project's operator, with its CRDs. */
export class BuiltInOperator extends Construct {
  readonly namespace: ApiObject;

  /** @internal */
  constructor(scope: Construct, id: string, _options: BuiltInOperatorOptions, _openShift: boolean) {
    super(scope, id);
    for (const definition of customResourceDefinitions()) new ApiObject(this, definition.metadata.name, definition);
    this.namespace = addRestrictedNamespace(this, OPERATOR_NAMESPACES.BuiltIn);
  }
}
