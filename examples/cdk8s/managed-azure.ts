import type { Construct } from 'constructs';
import { HostedClusterStack, ManagementCluster } from 'hypershift-constructs';

/** Managed Azure: every cluster shares one load balancer, and workers come in over Swift. */
export function managedAzureCluster(scope: Construct): void {
  const management = new ManagementCluster(scope, 'azure-management', {
    operator: { type: 'BuiltIn', image: 'registry.example.com/hypershift-constructs:0.1.0' },
    sharedIngress: { loadBalancer: { ip: '198.51.100.7' } },
  });

  new HostedClusterStack(scope, 'tenant', {
    management,
    platform: { type: 'Azure', azureAuthenticationConfig: { azureAuthenticationConfigType: 'ManagedIdentities' } },
    publishing: { externalDnsDomain: 'aks.example.com' },
  });
}
