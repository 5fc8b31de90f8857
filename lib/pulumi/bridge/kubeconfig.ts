import { Secret } from '@pulumi/kubernetes/core/v1/secret';
import * as pulumi from '@pulumi/pulumi';
import type { HostedClusterStatus } from '../../api/types.generated';
import type { KubernetesObject } from './kubernetes-object';

/**
 * The administrator's kubeconfig of a HostedCluster that Pulumi has waited for. It is read from the management
 * cluster, so it needs no route to the hosted one.
 */
export function readKubeconfig(
  name: string,
  cluster: KubernetesObject,
  opts: pulumi.CustomResourceOptions,
): pulumi.Output<string> {
  const id = pulumi.all([cluster.metadata, cluster.status]).apply(([metadata, status]) => {
    const secret = (status as HostedClusterStatus | undefined)?.kubeconfig?.name ?? `${metadata.name}-admin-kubeconfig`;
    return `${metadata.namespace}/${secret}`;
  });
  const { data } = Secret.get(`${name}/kubeconfig`, id, opts);
  const kubeconfig = data.apply((fields) => {
    if (!fields?.kubeconfig) throw new pulumi.ResourceError('Its kubeconfig Secret has no key "kubeconfig"', cluster);
    return Buffer.from(fields.kubeconfig, 'base64').toString();
  });
  return pulumi.secret(kubeconfig);
}
