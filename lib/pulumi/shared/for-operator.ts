import { z } from 'zod';
import type { OperatorType } from '../../api/group';

/** An argument of the components whose resources differ by operator. */
export interface ForOperator {
  /**
   * The operator that will run the cluster. The upstream one runs more controllers, and makes some resources itself.
   * @default 'BuiltIn'
   */
  readonly operatorType?: OperatorType;
}

export const operatorTypeArg = z.enum(['BuiltIn', 'Upstream']).optional();
