import * as route53 from '@pulumi/aws/route53';
import type * as pulumi from '@pulumi/pulumi';
import type { Tags } from '../shared/tags';
import type { GuestNetworkAttributes } from './guest-network';

export function privateZone(
  name: string,
  { domain, network, tags }: { domain: string; network: GuestNetworkAttributes; tags?: Tags },
  parent: pulumi.Resource,
): route53.Zone {
  const vpcs = [{ vpcId: network.vpcId, vpcRegion: network.region }];
  return new route53.Zone(
    name,
    // Records that a guest's controllers left behind must not keep the zone alive.
    { name: domain, vpcs, forceDestroy: true, tags },
    // A VPC cannot have two zones of one name.
    { parent, provider: network.provider, deleteBeforeReplace: true },
  );
}

export function cnameRecord(
  name: string,
  { zoneId, hostname, target }: { zoneId: pulumi.Input<string>; hostname: string; target: pulumi.Input<string> },
  opts: pulumi.CustomResourceOptions,
): route53.Record {
  const args = { zoneId, name: hostname, type: 'CNAME', ttl: 60, records: [target] };
  return new route53.Record(name, args, { ...opts, deleteBeforeReplace: true });
}
