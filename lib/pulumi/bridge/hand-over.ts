import * as pulumi from '@pulumi/pulumi';
import { type Chart, Yaml } from 'cdk8s';
import { argumentError } from '../shared/arguments';
import { type ChartObject, chartObjects, qualifiedName } from './chart-objects';
import { resolveTokens } from './tokens';

/**
 * A chart as YAML that is safe to commit, with its Outputs filled in. Secrets are left out, and a comment names them.
 * A secret Output in any other object is an error.
 */
export function chartYaml(chart: Chart): pulumi.Output<string> {
  return objectsYaml(chartObjects(chart));
}

export function objectsYaml(objects: readonly ChartObject[]): pulumi.Output<string> {
  const isSecret = ({ manifest }: ChartObject): boolean => manifest.kind === 'Secret';
  const notes = objects
    .filter(isSecret)
    .map(
      ({ manifest }) => `# Left out, to be supplied separately: Secret ${JSON.stringify(qualifiedName(manifest))}\n`,
    );
  const manifests = objects.filter((object) => !isSecret(object)).map(publicManifest);
  return pulumi.all(manifests).apply((resolved) => notes.join('') + Yaml.stringify(...resolved));
}

function publicManifest({ source, manifest }: ChartObject): pulumi.Output<unknown> {
  const resolved = pulumi.output(resolveTokens(manifest));
  return pulumi.output(pulumi.isSecret(resolved)).apply((secret) => {
    if (!secret) return resolved;
    throw argumentError(
      'The YAML',
      source.node.path,
      'holds a secret Output, which would be written in the clear: move it to a Secret, or pass it through pulumi.unsecret',
    );
  });
}
