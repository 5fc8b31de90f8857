import { Testing } from 'cdk8s';
import { HcpRouter, ManagementCluster, SharedIngress } from 'hypershift-constructs';

const host = (hostname: string, serviceName = 'api') => ({ hostname, serviceName, port: 443 });

function router(props: object) {
  const chart = Testing.chart();
  new HcpRouter(chart, 'router', { namespace: 'demo', publicListener: { hosts: [host('a.example.com')] }, ...props });
  return Object.fromEntries(chart.toJson().map((object) => [object.kind, object]));
}

describe('HcpRouter', () => {
  test.each([
    [{ publicListener: { hosts: [host('a.example.com }\n  bind :1')] } }, 'publicListener.hosts[0].hostname'],
    [{ publicListener: { hosts: [host('a.example.com', 'x y')] } }, 'publicListener.hosts[0].serviceName'],
    [{ publicListener: { hosts: [host('api.demo.hypershift.local')] } }, 'private name'],
    [{ publicListener: { hosts: [host('a.example.com'), host('A.example.com')] } }, 'listed twice'],
    [{ publicListener: undefined }, 'no listener'],
    [{ clusterDomain: 'a b' }, 'clusterDomain'],
    [{ namespace: undefined }, 'namespace is required'],
  ])('refuses %j', (props, words) => expect(() => router(props)).toThrow(words));

  test('is spread, and loses one pod at a time', () => {
    const { Deployment, PodDisruptionBudget } = router({ zoneSpread: 'Required' });
    expect(Deployment.spec.template.spec.topologySpreadConstraints).toMatchObject([
      { topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'DoNotSchedule' },
      { topologyKey: 'topology.kubernetes.io/zone', whenUnsatisfiable: 'DoNotSchedule' },
    ]);
    expect(PodDisruptionBudget.spec).toMatchObject({ maxUnavailable: 1, selector: Deployment.spec.selector });
  });

  test('rolls when its configuration changes, and only then', () => {
    const template = (hostname: string) =>
      router({ publicListener: { hosts: [host(hostname)] } }).Deployment.spec.template;
    expect(template('a.example.com')).toEqual(template('A.example.com'));
    expect(template('a.example.com')).not.toEqual(template('b.example.com'));
  });

  test('leaves the user ID to OpenShift', () => {
    const userOf = (openShift: boolean) =>
      router({ openShift }).Deployment.spec.template.spec.securityContext.runAsUser;
    expect([userOf(false), userOf(true)]).toEqual([99, undefined]);
  });
});

describe('SharedIngress', () => {
  test("keeps the client's address, for the allow lists", () => {
    expect(new SharedIngress(Testing.chart(), 'ingress').service.toJson().spec).toMatchObject({
      type: 'LoadBalancer',
      externalTrafficPolicy: 'Local',
    });
  });

  test('refuses a name that is given twice', () => {
    const fixed = { hostname: 'a.example.com', address: '10.0.0.1', port: 443 };
    expect(() => new SharedIngress(Testing.chart(), 'ingress', { hosts: [fixed, fixed] })).toThrow('hosts[1].hostname');
  });
});

describe("upstream's installer", () => {
  const job = (options: object) => {
    const management = new ManagementCluster(Testing.app(), 'management', {
      operator: { type: 'Upstream', image: 'example.com/operator:1', ...options },
    });
    return management.toJson().find(({ kind }) => kind === 'Job');
  };

  test('gets each setting as one argument', () => {
    const { spec } = job({
      privatePlatform: { type: 'AWS', region: 'us-east-1', secretName: 'aws' },
      env: { A: '$(B),c', D: 'e=f' },
    });
    expect(spec.template.spec.containers[0].args).toEqual([
      'install',
      '--namespace=hypershift',
      '--hypershift-image=example.com/operator:1',
      '--wait-until-available',
      '--aws-private-region=us-east-1',
      '--aws-private-secret=aws',
      '--private-platform=AWS',
      '--additional-operator-env-vars=A=$$(B),c',
      '--additional-operator-env-vars="D=e=f"',
    ]);
  });

  test('runs again when a setting changes', () => {
    expect(job({}).metadata.name).toBe(job({}).metadata.name);
    expect(job({}).metadata.name).not.toBe(job({ techPreview: true }).metadata.name);
  });

  test('names a missing setting', () => {
    expect(() => job({ privatePlatform: { type: 'GCP', region: 'x' } })).toThrow('operator.privatePlatform.project');
  });
});
