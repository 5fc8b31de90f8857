import type * as pulumi from '@pulumi/pulumi';
import { App } from 'cdk8s';
import { HostedClusterStack, ManagementCluster } from 'hypershift-constructs';
import { AppliedChart, token } from 'hypershift-constructs/pulumi';
import { HubRegistration } from '../cdk8s/open-cluster-management';

/** A cluster that joins the hub on its management cluster once it is Available, and leaves the hub before it is deleted. */
export function deploy(config: pulumi.Config): Record<string, unknown> {
  const name = config.require('name');

  const app = new App();
  const cluster = new HostedClusterStack(app, name, {
    management: ManagementCluster.fromAttributes(),
    platform: { type: 'KubeVirt' },
    publishing: { externalDnsDomain: config.require('domain') },
  });
  const applied = new AppliedChart(name, { chart: cluster });

  const kubeconfig = applied.kubeconfig && token(applied.kubeconfig);
  const registration = new HubRegistration(app, `${name}-hub`, { cluster, kubeconfig });
  new AppliedChart(`${name}-hub`, { chart: registration }, { dependsOn: applied });
  return { managedCluster: name };
}
