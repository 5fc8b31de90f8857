import { JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { HostedClusterStack, ManagementCluster } from 'hypershift-constructs';

/** Bare metal, on an OpenShift management cluster that another program has set up. */
export function bareMetalClusters(scope: Construct): void {
  const management = ManagementCluster.fromAttributes({ ingress: { domain: 'apps.mgmt.example.com' } });

  new HostedClusterStack(scope, 'bench', {
    management,
    platform: { type: 'Agent', agentNamespace: 'hardware' },
    publishing: { nodePortAddress: '192.0.2.10', services: { APIServer: { type: 'NodePort', port: 30443 } } },
    controllerAvailabilityPolicy: 'SingleReplica',
  });

  const factory = new HostedClusterStack(scope, 'factory', {
    management,
    platform: { type: 'Agent', agentNamespace: 'hardware' },
    publishing: { services: { APIServer: { type: 'LoadBalancer', hostname: 'api.factory.example.com' } } },
  });

  // Whatever a construct made can be adjusted.
  factory.edge?.services.APIServer?.metadata.addAnnotation('metallb.io/address-pool', 'control-planes');
  factory.edge?.services.APIServer?.addJsonPatch(JsonPatch.add('/spec/externalTrafficPolicy', 'Local'));
}
