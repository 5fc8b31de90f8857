import { DEFAULT_RELEASE } from '../../../../lib/api/releases';
import { autoNodePoolName } from '../../../../lib/machines/requirements';
import { DEFINITION_KEY, exchangeName, NODE_POOL_LABEL, type PoolDefinition } from '../../../node-pools/definition';
import { downloadsFor } from '../../../node-pools/downloads';
import { AUTO_NODE_CONDITION, NO_NODES } from '../../../node-pools/machines';
import { findCondition, type Manifest, messageOf, Secret } from '../../../runtime';
import type { ClusterContext } from '../../feature';
import { onPlatform } from './node-settings';

/** Karpenter removes it once it has given the node its labels and taints. */
const UNREGISTERED = { key: 'karpenter.sh/unregistered', effect: 'NoExecute' };

function definitions({ cluster: { metadata, spec } }: ClusterContext, version: string): PoolDefinition[] {
  const amis = spec.autoNode?.provisionerConfig.karpenter.aws.amis ?? {};
  return (['amd64', 'arm64'] as const)
    .filter((arch) => amis[arch])
    .map((arch) => {
      const pool = {
        namespace: metadata.namespace ?? '',
        name: autoNodePoolName(arch),
        version,
        labels: {},
        taints: [UNREGISTERED],
      };
      return onPlatform(
        { ...pool, ...downloadsFor(version, arch, undefined), ignition: [], kubeletConfig: [], keepsToken: true },
        'AWS',
      );
    });
}

const wantedVersion = ({ cluster }: ClusterContext): string => cluster.spec.release?.version ?? DEFAULT_RELEASE;

/** The pools whose user data Karpenter's nodes boot from. They follow the control plane once it has arrived. */
export function autoNodePools(context: ClusterContext): Manifest[] {
  const completed = context.hcp?.status?.version?.history?.find(({ state }) => state === 'Completed')?.version;
  return definitions(context, completed ?? wantedVersion(context)).map((pool) => ({
    ...Secret.type,
    metadata: { name: exchangeName(pool.name), namespace: context.namespace, labels: { [NODE_POOL_LABEL]: pool.name } },
    stringData: { [DEFINITION_KEY]: JSON.stringify(pool) },
  }));
}

export function refuseAutoNode(context: ClusterContext): string[] {
  const state = findCondition(context.hcp, AUTO_NODE_CONDITION);
  if (!context.cluster.spec.autoNode && state && state.reason !== NO_NODES) {
    return [
      "spec.autoNode: without Karpenter, nothing would end its instances: delete the guest's Karpenter NodePools first.",
    ];
  }
  try {
    definitions(context, wantedVersion(context));
    return [];
  } catch (error) {
    return [`spec.autoNode needs a release whose downloads are pinned: ${messageOf(error)}`];
  }
}
