import type * as pulumi from '@pulumi/pulumi';
import { z } from 'zod';
import { domainName, providerArg } from '../shared/arguments';
import type { InAccount } from '../shared/components';
import { networkIdArg } from './conventions';

/** A public Azure DNS zone that exists and is delegated. */
export interface PublicZone extends InAccount {
  readonly domain: string;
  /** The resource ID. */
  readonly id: pulumi.Input<string>;
}

export const publicZoneArg = z.strictObject({
  domain: domainName,
  id: networkIdArg('dnsZones'),
  provider: providerArg.optional(),
});
