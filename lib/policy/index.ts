export type { Rules } from '../reachability/checks/rules';
export type { VerifyOptions } from '../reachability/verify';
export { type Cdk8sValidationContext, ReachabilityValidation } from './cdk8s-plugin';
export { type PolicyResourceState, reachabilityPolicies, type ReachabilityPolicy } from './pulumi-policies';
