import { ManagedZone } from '@pulumi/gcp/dns/managedZone';
import * as pulumi from '@pulumi/pulumi';
import type { Tagged } from '../shared/tags';
import { type GuestNetworkAttributes, networkPath } from './guest-network';

interface Placement extends Tagged {
  readonly network: GuestNetworkAttributes;
  readonly parent: pulumi.Resource;
}

/** A private zone that one network resolves. */
export function privateZone(name: string, domain: string, { network, tags, parent }: Placement): ManagedZone {
  const networkUrl = pulumi.interpolate`https://www.googleapis.com/compute/v1/${networkPath(network)}`;
  return new ManagedZone(
    name,
    {
      project: network.project,
      dnsName: `${domain}.`,
      visibility: 'private',
      privateVisibilityConfig: { networks: [{ networkUrl }] },
      // Records that a guest's controllers left behind must not keep the zone alive.
      forceDestroy: true,
      labels: tags,
    },
    // A network takes only one zone for a domain.
    { parent, provider: network.provider, deleteBeforeReplace: true },
  );
}
