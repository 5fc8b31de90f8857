import type { ApiObjectProps } from 'cdk8s';
import { DELETION_PROTECTION_LABEL, GROUP } from '../api/group';

const apiVersion = 'admissionregistration.k8s.io/v1';

function refuseDeletion(
  group: string,
  resource: string,
  allowedIf: string,
  message: string,
  match = {},
): ApiObjectProps[] {
  const metadata = { name: `hypershift-constructs-protect-${resource}` };
  const resourceRules = [{ operations: ['DELETE'], apiGroups: [group], apiVersions: ['*'], resources: [resource] }];
  const policy = {
    matchConstraints: { resourceRules, ...match },
    validations: [{ expression: allowedIf, message, reason: 'Forbidden' }],
  };
  const binding = { policyName: metadata.name, validationActions: ['Deny'] };
  return [
    { apiVersion, kind: 'ValidatingAdmissionPolicy', metadata, spec: policy },
    { apiVersion, kind: 'ValidatingAdmissionPolicyBinding', metadata, spec: binding },
  ];
}

/** Has the management cluster's API server refuse to delete a protected cluster, or the namespace with its data. */
export function deletionProtectionPolicies(): ApiObjectProps[] {
  const cure = "set the HostedCluster's spec.deletionProtection to false first";
  return [
    ...refuseDeletion(
      GROUP,
      'hostedclusters',
      '!has(oldObject.spec.deletionProtection) || !oldObject.spec.deletionProtection',
      `this cluster is protected from deletion: ${cure}`,
    ),
    ...refuseDeletion('', 'namespaces', 'false', `this namespace holds a protected cluster's data: ${cure}`, {
      objectSelector: { matchLabels: { [DELETION_PROTECTION_LABEL]: 'true' } },
    }),
  ];
}
