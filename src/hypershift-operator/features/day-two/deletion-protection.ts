import { DELETION_PROTECTION_LABEL } from '../../../../lib/api/group';
import { Namespace, condition } from '../../../runtime';
import type { ClusterContext, ManagementFeature } from '../../feature';

/** The admission policy knows a protected control plane namespace by this label. */
async function labelNamespace({ client, cluster, namespaces, namespaceOf }: ClusterContext): Promise<void> {
  const name = namespaceOf(cluster);
  const wanted = cluster.spec.deletionProtection ? 'true' : undefined;
  if (!name || namespaces.get(name)?.metadata.labels?.[DELETION_PROTECTION_LABEL] === wanted) return;
  await client.patch(Namespace, { name }, { metadata: { labels: { [DELETION_PROTECTION_LABEL]: wanted ?? null } } });
}

export const deletionProtection: ManagementFeature = {
  name: 'deletion-protection',

  async reconcile(context) {
    await labelNamespace(context);
    if (context.cluster.spec.deletionProtection) context.setCondition(condition('DeletionProtected', true));
  },

  // Deleting the CRD marks every cluster as deleted without asking admission.
  async beforeTeardown(context) {
    await labelNamespace(context);
    if (!context.cluster.spec.deletionProtection) return undefined;
    return 'The cluster is protected, and keeps running. To let the deletion go on, set spec.deletionProtection to false.';
  },
};
