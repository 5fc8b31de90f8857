import { OLM_API_VERSION } from '../../../../lib/olm/objects';
import { defineKind, type Condition, type KubeObject } from '../../../runtime';

export interface OlmObject extends KubeObject {
  spec?: object;
  status?: { conditions?: Condition[]; install?: { bundle: { version: string } } };
}

export const ClusterCatalog = defineKind<OlmObject>(OLM_API_VERSION, 'ClusterCatalog', 'clustercatalogs', 'Cluster');
export const ClusterExtension = defineKind<OlmObject>(
  OLM_API_VERSION,
  'ClusterExtension',
  'clusterextensions',
  'Cluster',
);
