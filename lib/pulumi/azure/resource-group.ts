import { ResourceGroup } from '@pulumi/azure-native/resources/resourceGroup';
import * as pulumi from '@pulumi/pulumi';
import type { Tagged } from '../shared/tags';
import { azureName } from './conventions';

interface Placement extends Tagged {
  readonly location: pulumi.Input<string>;
  readonly resourceGroupName?: pulumi.Input<string>;
}

/** The name of the group that was given, or of a new one. */
export function givenOrNewGroup(
  owner: string,
  purpose: string,
  { resourceGroupName, location, tags }: Placement,
  opts: pulumi.CustomResourceOptions,
): pulumi.Output<string> {
  return pulumi.output(
    resourceGroupName ?? new ResourceGroup(azureName(owner, purpose), { location, tags }, opts).name,
  );
}
