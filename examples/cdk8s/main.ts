import { App, YamlOutputType } from 'cdk8s';
import { describePlan, HostedClusterStack } from 'hypershift-constructs';
import { clustersWithApps } from './apps-ingress';
import { awsClusters } from './aws';
import { bareMetalClusters } from './bare-metal';
import { clusterWithExtensions } from './extensions';
import { managedAzureCluster } from './managed-azure';
import { registeredCluster } from './open-cluster-management';
import { openShiftClusters } from './openshift';
import { teamClusters } from './org-template';

const app = new App({
  outdir: process.env.CDK8S_OUTDIR ?? 'out',
  yamlOutputType: YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE,
});

awsClusters(app);
managedAzureCluster(app);
bareMetalClusters(app);
openShiftClusters(app);
clusterWithExtensions(app);
clustersWithApps(app);
registeredCluster(app);
teamClusters(app);

app.synth();

if (process.argv.includes('--explain')) {
  const clusters = app.node.children.filter((child) => child instanceof HostedClusterStack);
  console.log(clusters.map(({ plan }) => describePlan(plan)).join('\n'));
  console.log(`The manifests are in ${app.outdir}/, one folder for each cluster.`);
}
