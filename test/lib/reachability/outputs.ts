import { App } from 'cdk8s';
import { HostedClusterStack, ManagementCluster } from 'hypershift-constructs';
import { pulumiResource } from '../../../lib/reachability/pulumi-resources';
import { manifestResource, Resource } from '../../../lib/reachability/resources';
import { verify } from '../../../lib/reachability/verify';
import type { Recording } from '../../support/pulumi';

export const INGRESS = { domain: 'apps.mgmt.example.com', excludesPrivateRoutes: true };
export const DNS = { externalDnsDomain: 'hcp.example.com' };
export const OPERATOR = { type: 'BuiltIn', image: 'registry.example.com/hypershift-constructs:0.1.0' } as const;

export const fromManifests = (objects: any[]) => objects.map((object) => manifestResource(object));

export const fromRecording = ({ resources }: Recording) => resources.map((state) => pulumiResource(state));

/** The manifests of the cluster `clusters/prod`. */
export function stack(props: any, management: any = {}, name = 'prod'): any[] {
  const all = { management: ManagementCluster.fromAttributes(management), ...props };
  return new HostedClusterStack(new App(), name, all).toJson();
}

export function find(objects: any[], kind: string, name?: string) {
  const found = objects.find((object) => object.kind === kind && (!name || object.metadata.name === name));
  if (!found) throw new Error(`There is no ${kind} ${name}`);
  return found;
}

export const copyOf = (resources: Resource[]): any[] =>
  resources.map((resource) => ({ ...resource, value: JSON.parse(JSON.stringify(resource.value)) }));

/** Each finding as `code stage resource`. */
export const briefly = (resources: Resource[], options = {}) =>
  verify(resources, options).findings.map(({ code, stage, path }) => [code, stage, path].filter(Boolean).join(' '));
