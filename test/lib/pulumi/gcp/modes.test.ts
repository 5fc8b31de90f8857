import { gcpModes } from '../../../support/pulumi-gcp';
import { all, describeMode, describePrivateCluster } from '../cloud-suites';
import { gcp } from './follow';

const WAYS = {
  'gcp-publicandprivate': [all('internet'), all('link')],
  'gcp-private': [all('link'), all('link')],
};
for (const [name, mode] of Object.entries(gcpModes)) describeMode(gcp, name, mode, WAYS[name]);

describePrivateCluster(gcp, 'a Private cluster with public names', (overrides) =>
  // PublicAndPrivate needs the other two hostnames, which follow from the domain.
  gcpModes['gcp-private']({
    ...overrides,
    publishing: { ...overrides.publishing, externalDnsDomain: 'hcp.example.com' },
  }),
);
