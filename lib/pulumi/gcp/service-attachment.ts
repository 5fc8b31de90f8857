import { createHash } from 'node:crypto';
import { getForwardingRulesOutput } from '@pulumi/gcp/compute/getForwardingRules';
import { ServiceAttachment } from '@pulumi/gcp/compute/serviceAttachment';
import { Subnetwork } from '@pulumi/gcp/compute/subnetwork';
import * as pulumi from '@pulumi/pulumi';
import type { ArgumentProblems } from '../shared/arguments';
import { prefixLength, subnetCidr } from '../shared/subnets';
import { gcpName } from './conventions';
import { networkPath, type SubnetLocation, subnetPath } from './guest-network';
import type { ManagementClusterAttributes } from './management-cluster';

/** The subnet from which connections through one cluster's attachment seem to come. No two attachments can share one. */
export type NatSubnet =
  | {
      /** A free range of the management network, /29 or larger. */
      readonly cidr: string;
      readonly name?: undefined;
    }
  | {
      /** An existing subnet whose purpose is PRIVATE_SERVICE_CONNECT. */
      readonly name: pulumi.Input<string>;
      readonly cidr?: undefined;
    };

/** Set aside for benchmarking, so that it is seldom in use; a VPC network accepts it. */
const DEFAULT_NAT_CIDR = '198.18.0.0/15';
/** Twelve usable addresses, and each endpoint takes one. */
const NAT_PREFIX_LENGTH = 28;
const ENDPOINTS_PER_PROJECT = 10;

/** It depends on this cluster alone, so that no other cluster's coming or going moves it. */
export function defaultNatSubnet({ network }: ManagementClusterAttributes, controlPlaneNamespace: string): NatSubnet {
  const range = network?.natCidr ?? DEFAULT_NAT_CIDR;
  const extraBits = NAT_PREFIX_LENGTH - prefixLength(range);
  const hash = createHash('sha256').update(controlPlaneNamespace).digest().readUInt32BE();
  return { cidr: subnetCidr(range, extraBits, hash % 2 ** extraBits) };
}

const natSubnetOwners = new WeakMap<ManagementClusterAttributes, Map<unknown, string>>();

/** Refuses a NAT subnet that another cluster of this program has. Google would, but only halfway through an update. */
export function claimNatSubnet(
  management: ManagementClusterAttributes,
  { cidr, name }: NatSubnet,
  cluster: string,
  problems: ArgumentProblems,
): void {
  const owners = natSubnetOwners.get(management) ?? new Map<unknown, string>();
  const owner = owners.get(cidr ?? name) ?? cluster;
  natSubnetOwners.set(management, owners.set(cidr ?? name, owner));
  if (owner !== cluster)
    problems.add('natSubnet', `${cidr ?? 'it'} is also the NAT subnet of ${owner}: give the newer cluster another`);
}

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
