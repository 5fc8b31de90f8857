import { describeWithApiServer, startApiServer } from '../../support/api-server';
import { runProgram } from '../../support/pulumi';
import { awsCloud, awsModes, upstreamAws } from '../../support/pulumi-aws';
import { azureCloud, upstreamAzure } from '../../support/pulumi-azure';
import { gcpCloud, upstreamGcp } from '../../support/pulumi-gcp';
import { describeWithTestData, testData } from '../../support/test-data';

describeWithTestData("upstream's own CRDs", () => {
  describeWithApiServer('on a real API server', () => {
    let server: Awaited<ReturnType<typeof startApiServer>>;
    beforeAll(async () => {
      server = await startApiServer({ crds: [testData('crds', 'hypershift'), testData('crds', 'aws-load-balancer')] });
      await server.kubectl(['create', 'namespace', 'clusters']);
    }, 600_000);
    afterAll(() => server?.stop());

    test("admit the TargetGroupBinding of Pulumi's load balancer", async () => {
      const { inputs } = (await runProgram(awsModes['aws-private'], { cloud: awsCloud })).one('TargetGroupBinding');
      const path =
        '/apis/elbv2.k8s.aws/v1beta1/namespaces/clusters/targetgroupbindings?dryRun=All&fieldValidation=Strict';
      const { body } = await server.request('POST', path, { ...inputs, metadata: { name: inputs.metadata.name } });
      expect(body.message ?? body.kind).toBe('TargetGroupBinding');
    }, 300_000);

    test.each([
      ['AWS', upstreamAws, awsCloud],
      ['Azure', upstreamAzure, azureCloud],
      ['GCP', upstreamGcp, gcpCloud],
    ])(
      'admit the cluster and pool that the %s components describe',
      async (_, program, cloud) => {
        const run = await runProgram(() => program({ tags: { team: 'platform' } }), { cloud });
        for (const kind of ['HostedCluster', 'NodePool']) {
          const path = `/apis/hypershift.openshift.io/v1beta1/namespaces/clusters/${kind.toLowerCase()}s`;
          const { body } = await server.request(
            'POST',
            `${path}?dryRun=All&fieldValidation=Strict`,
            run.one(kind).inputs,
          );
          expect(body.message ?? body.kind).toBe(kind);
        }
      },
      300_000,
    );
  });
});
