import { getForwardingRulesOutput } from '@pulumi/gcp/compute/getForwardingRules';
import { ServiceAttachment } from '@pulumi/gcp/compute/serviceAttachment';
import { Subnetwork } from '@pulumi/gcp/compute/subnetwork';
import * as pulumi from '@pulumi/pulumi';
import { gcpName } from './conventions';
import { networkPath, type SubnetLocation, subnetPath } from './guest-network';
import type { ManagementClusterAttributes } from './management-cluster';
import type { NatSubnet } from './nat-subnet';

const ENDPOINTS_PER_PROJECT = 10;

export function nodeSubnet({ project, region, network }: ManagementClusterAttributes): SubnetLocation {
  if (!network) throw new Error('Private Service Connect needs the management network');
  return { ...network, project: network.project ?? project, region };
}

interface AttachmentArgs {
  readonly management: ManagementClusterAttributes;
  /** The address of the internal load balancer, once it exists. */
  readonly address: pulumi.Output<string>;
  readonly natSubnet: NatSubnet;
  readonly projects: readonly pulumi.Input<string>[];
}

/** Publishes a Service's internal load balancer to some projects. */
export function createAttachment(name: string, args: AttachmentArgs, parent: pulumi.Resource): ServiceAttachment {
  const { management, natSubnet } = args;
  const { project, region } = management;
  const child = { parent, provider: management.provider };
  const nodes = nodeSubnet(management);
  const nat =
    natSubnet.name === undefined
      ? new Subnetwork(
          gcpName(name, 'nat'),
          {
            project: nodes.project,
            region,
            network: networkPath(nodes),
            ipCidrRange: natSubnet.cidr,
            purpose: 'PRIVATE_SERVICE_CONNECT',
          },
          child,
        ).id
      : subnetPath({ ...nodes, subnetName: natSubnet.name });
  return new ServiceAttachment(
    gcpName(name, 'link'),
    {
      project,
      region,
      targetService: forwardingRuleAt(args, child),
      natSubnets: [nat],
      connectionPreference: 'ACCEPT_MANUAL',
      consumerAcceptLists: pulumi
        .all([...args.projects])
        .apply((all) =>
          [...new Set(all)].map((projectIdOrNum) => ({ projectIdOrNum, connectionLimit: ENDPOINTS_PER_PROJECT })),
        ),
      // Otherwise a project that is taken off the list keeps its connections.
      reconcileConnections: true,
      enableProxyProtocol: false,
    },
    // Its successor needs the NAT subnet.
    { ...child, deleteBeforeReplace: true },
  );
}

/** GKE's two load balancer controllers name the rule differently, so it is found by its address and network. */
function forwardingRuleAt({ management, address }: AttachmentArgs, opts: pulumi.InvokeOptions): pulumi.Output<string> {
  const network = networkPath(nodeSubnet(management));
  return pulumi.all([address, network]).apply(([ip, path]) =>
    getForwardingRulesOutput({ project: management.project, region: management.region }, opts).apply(({ rules }) => {
      const found = rules.find(
        (rule) => rule.ipAddress === ip && rule.loadBalancingScheme === 'INTERNAL' && rule.network.endsWith(`/${path}`),
      );
      if (found) return found.selfLink;
      const cure = "check the management cluster's project, region and network";
      throw new pulumi.ResourceError(`${path} has no internal load balancer at ${ip}: ${cure}`, opts.parent, true);
    }),
  );
}
