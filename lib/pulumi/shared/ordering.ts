import * as pulumi from '@pulumi/pulumi';

/** The same value, but whatever takes it is created after `resources`, and deleted before them. */
export function after(resources: pulumi.CustomResource[], value: pulumi.Input<string>): pulumi.Output<string> {
  return pulumi.all([value, pulumi.all(resources.map(({ id }) => id))]).apply(([text]) => text);
}
