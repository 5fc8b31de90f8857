import type * as pulumi from '@pulumi/pulumi';
import { z } from 'zod';

/** What every cloud's OIDC issuer tells a cluster. */
export interface IssuerAttributes {
  readonly url: pulumi.Input<string>;
  /**
   * The private key, in PEM, whose public half the issuer publishes.
   * @default the operator keeps the key, as on a cluster that was created without one
   */
  readonly signingKey?: pulumi.Input<string>;
}

export interface ForOperator {
  /**
   * The operator that will run the cluster. The upstream one runs more controllers, and makes some resources itself.
   * @default 'BuiltIn'
   */
  readonly operator?: 'BuiltIn' | 'Upstream';
}

export const operatorArg = z.enum(['BuiltIn', 'Upstream']).optional();
