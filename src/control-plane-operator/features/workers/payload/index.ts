import { gatesForKubelet } from '../../../../../lib/api/feature-gate-releases';
import type { PoolDefinition } from '../../../../contracts/node-pools';
import { hashOf } from '../../../../runtime';
import * as cloudInit from './cloud-init';
import type { NodeCluster } from './cluster';
import { containerd } from './containerd';
import { host } from './host';
import * as ignition from './ignition';
import { kubelet } from './kubelet';
import { localDns } from './local-dns';
import type { NodeDescription } from './parts';

export type { NodeCluster };

const formOf = (pool: PoolDefinition): typeof ignition | typeof cloudInit => (pool.cloudInit ? cloudInit : ignition);

function describeNode(cluster: NodeCluster, pool: PoolDefinition, bootstrapToken: string): NodeDescription {
  const parts = [
    host(cluster, pool),
    localDns(cluster, pool),
    containerd(cluster),
    kubelet(cluster, pool, bootstrapToken),
  ];
  const sshKeys = new Set(cluster.sshKeys?.split('\n').map((line) => line.trim()));
  return {
    files: parts.flatMap(({ files }) => files),
    units: parts.flatMap(({ units }) => units),
    sshKeys: [...sshKeys].filter((line) => line !== '' && !line.startsWith('#')),
  };
}

/** What turns a stock machine into a node of the pool: an Ignition config, or a script for cloud-init to run. */
export function buildPayload(cluster: NodeCluster, pool: PoolDefinition, bootstrapToken: string): string {
  return formOf(pool).payload(describeNode(cluster, pool, bootstrapToken), cluster, pool);
}

/** The user data of a machine: only where to fetch the payload, as clouds limit its size and show it widely. */
export function buildUserData(cluster: NodeCluster, pool: PoolDefinition, token: string): string {
  const headers = {
    Authorization: `Bearer ${Buffer.from(token).toString('base64')}`,
    NodePool: `${pool.namespace}/${pool.name}`,
    TargetConfigVersionHash: configHash(cluster, pool),
  };
  return formOf(pool).userData({ url: `${cluster.ignitionUrl}/ignition`, headers }, cluster, pool);
}

/**
 * Changes when machines must be replaced to get what is declared. Credentials, labels, mirrors and our own files stay
 * out of it, so that neither a renewal nor a new operator replaces a fleet.
 */
export function configHash(cluster: NodeCluster, pool: PoolDefinition): string {
  const { sshKeys, trustBundle, declaredProxy } = cluster;
  const { version, taints, ignition, cloudInit, kubeletConfig, cloud } = pool;
  const settings = { version, taints, ignition, cloudInit, kubeletConfig, cloud, sshKeys, trustBundle, declaredProxy };
  return hashOf({
    ...settings,
    featureGates: gatesForKubelet(cluster.featureGates, version),
    kubelet: pool.kubelet.sha256,
    ...(cluster.hasMoved && { apiServerUrl: cluster.apiServerUrl }),
  }).slice(0, 8);
}
