import { azureModes } from '../../../support/pulumi-azure';
import { all, describeMode, describePrivateCluster } from '../cloud-suites';
import { azure } from './follow';

const forUsers = (via: string) => [via, via, undefined, undefined];

/** The same mode on a management cluster that is not OpenShift, where the cluster has its own router. */
const onAks =
  (mode: keyof typeof azureModes) =>
  (overrides: any = {}) => {
    const management = { ...overrides.management, ingress: undefined, internalLoadBalancerName: undefined };
    return azureModes[mode]({ ...overrides, management });
  };

const WAYS = {
  'azure-managed': [forUsers('shared ingress'), all('swift')],
  'azure-selfmanaged-public': [all('ingress'), all('ingress')],
  'azure-selfmanaged-publicandprivate': [forUsers('ingress'), all('link and shard')],
  'azure-selfmanaged-private': [all('link and shard'), all('link and shard')],
};
for (const [name, mode] of Object.entries(azureModes)) describeMode(azure, name, mode, WAYS[name]);

describeMode(azure, 'PublicAndPrivate on AKS', onAks('azure-selfmanaged-publicandprivate'), [
  forUsers('internet'),
  all('link'),
]);

describePrivateCluster(azure, 'a Private cluster on OpenShift', azureModes['azure-selfmanaged-private']);
