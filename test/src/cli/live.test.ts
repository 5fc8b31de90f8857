// hsc doctor and hsc status against a stand-in API server, and real TLS servers, on loopback.
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer as createTcpServer, Server } from 'node:net';
import { createAuthority, issueCertificate } from '../../../src/pki';
import { clusterObject, loadBalancer, nodePort, poolObject, services } from '../../support/declarations';
import { hsc, scratchFolder } from '../../support/hsc';

const { file } = scratchFolder();
const SERVICES = ['kube-apiserver', 'oauth-openshift', 'konnectivity-server', 'ignition-server'];
const servers: Server[] = [];
/** By plural: a list, or a status code. A HostedCluster or NodePool is served only in its own group. */
let served: Record<string, any[] | number>;
let authority: any, kubeconfig: string;

async function listen(server: Server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as any).port as number;
}

const kubeconfigFor = (port: number) =>
  file({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'a', cluster: { server: `http://127.0.0.1:${port}`, 'insecure-skip-tls-verify': true } }],
    users: [{ name: 'a', user: { token: 'test' } }],
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
    'current-context': 'a',
  });

async function backend({ hosts = ['127.0.0.1'], signer = authority, status = 200, issuedAt = Date.now() } = {}) {
  const pair = await issueCertificate(
    signer,
    { commonName: 'server', usages: ['server'], hosts, lifetimeMs: 3_600_000 },
    issuedAt,
  );
  return listen(createHttpsServer(pair, (_request, response) => response.writeHead(status).end()));
}

const condition = (type: string, status: string, message = '') => ({ type, status, reason: 'Reason', message });
const withStatus = (object: any, status: object) => ({ ...object, status });
const AVAILABLE = {
  conditions: [condition('Available', 'True'), condition('Degraded', 'False'), condition('Progressing', 'False')],
};

const leaseRenewed = (secondsAgo: number) => [
  {
    metadata: { name: 'hypershift-operator' },
    spec: { renewTime: new Date(Date.now() - secondsAgo * 1000).toISOString() },
  },
];

function serve(operator: any, port: number, status: object = AVAILABLE) {
  const strategy = nodePort(undefined, '127.0.0.1');
  served = {
    leases: leaseRenewed(0),
    hostedclusters: [
      withStatus(clusterObject(operator, { services: services(strategy, strategy, strategy, strategy) }), status),
    ],
    services: SERVICES.map((name) => ({ metadata: { name }, spec: { type: 'NodePort', ports: [{ nodePort: port }] } })),
    endpointslices: SERVICES.map((name) => ({
      metadata: { name, labels: { 'kubernetes.io/service-name': name } },
      endpoints: [{ addresses: ['10.0.0.1'] }],
    })),
    configmaps: [{ metadata: { name: 'root-ca' }, data: { 'ca.crt': authority.cert } }],
  };
}

const live = (...args: string[]) => hsc(...args, '--kubeconfig', kubeconfig);
const causeOf = async (...flags: string[]) =>
  JSON.parse((await live('doctor', 'demo', '--format', 'json', ...flags)).out).cause;

beforeAll(async () => {
  authority = await createAuthority('root');
  const api = createHttpServer(({ url = '' }, response) => {
    const answer = served[url.split('?')[0].replace(/.*\//, '')] ?? 404;
    const items = typeof answer === 'number' ? [] : answer.filter(({ apiVersion = '' }) => url.includes(apiVersion));
    response.writeHead(typeof answer === 'number' ? answer : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ items, metadata: { resourceVersion: '1' } }));
  });
  kubeconfig = kubeconfigFor(await listen(api));
});

afterAll(() => servers.forEach((server) => server.close()));

describe('hsc doctor', () => {
  test.each(['BuiltIn', 'Upstream'])('passes a healthy cluster of the %s operator', async (operator) => {
    serve(operator, await backend());
    expect(await live('doctor', 'demo')).toMatchObject({
      code: 0,
      out: expect.stringMatching(/\/readyz answers 200[^]*Healthy\.\n$/),
    });
  });

  test.each([
    [
      'another name',
      () => backend({ hosts: ['other.example.com'] }),
      'tls',
      'is for other.example.com, not for 127.0.0.1',
    ],
    ['another CA', async () => backend({ signer: await createAuthority('stranger') }), 'tls', 'but from stranger'],
    ['an expired certificate', () => backend({ issuedAt: Date.now() - 7_200_000 }), 'tls', 'expired on'],
    ['a server that hangs up', () => listen(createTcpServer((socket) => socket.destroy())), 'tls', 'handshake'],
    ['an unhealthy server', () => backend({ status: 500 }), 'health', '/readyz answers 500'],
  ])('names %s', async (_what, start, hop, detail) => {
    serve('BuiltIn', await start());
    expect(await causeOf()).toMatchObject({ service: 'APIServer', hop, detail: expect.stringContaining(detail) });
  });

  test("does not take the waker for a Service's own pods", async () => {
    serve('BuiltIn', await backend());
    const [slice] = served.endpointslices as any[];
    slice.metadata.labels['endpointslice.kubernetes.io/managed-by'] = 'hypershift-constructs.dev';
    expect(await causeOf()).toMatchObject({ service: 'APIServer', hop: 'pods' });
  });

  test.each([
    ['NoNodes', undefined],
    ['OperatorNotReporting', 'Ignition'],
  ])('with Ignition unknown for the reason %s, blames %s for having no pod', async (reason, blamed) => {
    const ignition = { ...condition('IgnitionEndpointAvailable', 'Unknown'), reason };
    serve('BuiltIn', await backend(), { conditions: [...AVAILABLE.conditions, ignition] });
    (served.endpointslices as any[]).pop();
    expect((await causeOf())?.service).toBe(blamed);
  });

  test('gives up on a server that stays silent', async () => {
    serve('BuiltIn', await listen(createTcpServer((socket) => socket.on('error', () => {}).resume())));
    expect(await causeOf('--timeout', '2')).toMatchObject({
      hop: 'tls',
      detail: expect.stringContaining('no answer in 2 s'),
    });
  });

  test('names a closed port', async () => {
    serve('BuiltIn', await listen(createTcpServer()));
    servers.pop()!.close();
    expect(await causeOf()).toMatchObject({ hop: 'tcp', detail: expect.stringContaining('ECONNREFUSED') });
  });

  test('puts an invalid configuration before the hops that follow from it', async () => {
    serve('Upstream', 1, {
      conditions: [
        condition('Available', 'False'),
        condition('ValidConfiguration', 'False', 'cluster does not support Routes'),
      ],
    });
    served.services = [];
    expect(await causeOf()).toMatchObject({ hop: 'conditions', cure: expect.stringContaining('not OpenShift') });
  });

  test('names a Route that no router admits', async () => {
    serve('Upstream', 1);
    served.hostedclusters = [withStatus(clusterObject('Upstream', { services: services(loadBalancer()) }), AVAILABLE)];
    served.routes = [{ metadata: { name: 'oauth' }, spec: { host: 'oauth.example.com' } }];
    const { endpoints } = JSON.parse((await live('doctor', 'demo', '--format', 'json')).out);
    expect(endpoints[1]).toMatchObject({
      address: 'oauth.example.com:443',
      checks: [{ hop: 'route', result: 'broken' }],
    });
  });

  test('does not call a cluster healthy when it may not look', async () => {
    serve('BuiltIn', 1);
    Object.assign(served, { services: 403, endpointslices: 403 });
    const { code, out } = await live('doctor', 'demo');
    expect([code, out]).toEqual([
      0,
      expect.stringMatching(/you may not list services[^]*4 of 4 endpoints could not be probed/),
    ]);
  });

  test('suggests a name', async () => {
    serve('BuiltIn', 1);
    expect(await live('doctor', 'demoo')).toMatchObject({
      code: 1,
      err: expect.stringContaining('did you mean demo?'),
    });
  });
});

describe('hsc status and hsc doctor', () => {
  const withPool = (...conditions: object[]) =>
    (served.nodepools = [withStatus(poolObject('BuiltIn', { replicas: 1 }), { conditions })]);
  const withCondition = (added: object) => {
    const [cluster] = served.hostedclusters as any[];
    served.hostedclusters = [withStatus(cluster, { conditions: [...AVAILABLE.conditions, added] })];
  };

  test.each([
    ['a pool with no ready node', () => withPool(condition('Ready', 'False', '0 of 1')), 1, '0 of 1'],
    [
      'nodes that are cut off',
      () => withCondition(condition('DataPlaneConnectionAvailable', 'False', 'no tunnel')),
      1,
      'no tunnel',
    ],
    [
      'a change that has not finished',
      () => withCondition(condition('Ready', 'False', 'rolling out')),
      1,
      'rolling out',
    ],
    [
      'a management cluster that ignores NetworkPolicies',
      () => withCondition(condition('NetworkPoliciesEnforced', 'False', 'ignores egress')),
      1,
      'ignores egress',
    ],
    ['a stopped HyperShift operator', () => (served.leases = leaseRenewed(100)), 1, 'last renewed its lease'],
    ['a lease that may not be read', () => (served.leases = 403), 0, 'may not list leases'],
    [
      'nodes on an older version',
      () => withPool(condition('UpdatingVersion', 'True', 'Nodes run 1.33.4')),
      0,
      'Nodes run 1.33.4',
    ],
  ])('agree on %s', async (_title, arrange, code, text) => {
    serve('BuiltIn', await backend());
    arrange();
    const verdict = { code, out: expect.stringContaining(text) };
    expect([await live('status'), await live('doctor', 'demo')]).toMatchObject([verdict, verdict]);
  });
});

describe('hsc status', () => {
  test('with --wait, names what is failing until the time is up', async () => {
    serve('BuiltIn', 1, { conditions: [condition('Available', 'False', 'no etcd')] });
    expect(await live('status', '--wait', '--wait-timeout', '0.1')).toMatchObject({
      code: 1,
      err: expect.stringContaining('clusters/demo is not ready (HostedCluster/demo: no etcd)'),
    });
    serve('BuiltIn', 1);
    expect(await live('status', '--wait')).toMatchObject({ code: 0, err: '' });
  });

  test("lists both operators' clusters, with their nodes and failing conditions", async () => {
    const history = [
      { version: '1.34.3', state: 'Partial' },
      { version: '1.33.4', state: 'Completed' },
    ];
    const degraded = {
      conditions: [condition('Available', 'True'), condition('Degraded', 'True', 'etcd has\n1 of 3\u001b')],
    };
    served = {
      leases: leaseRenewed(0),
      hostedclusters: [
        withStatus(clusterObject('BuiltIn', { release: { version: '1.34.3' } }), {
          ...AVAILABLE,
          version: { history },
        }),
        withStatus(clusterObject('Upstream', {}, { name: 'classic' }), degraded),
      ],
      nodepools: [
        withStatus(poolObject('BuiltIn', { replicas: 3 }), {
          replicas: 3,
          readyReplicas: 2,
          conditions: [condition('Ready', 'False', 'one is down')],
        }),
        withStatus(poolObject('Upstream', { clusterName: 'classic', replicas: 2 }), {
          replicas: 2,
          conditions: [condition('AutoscalingEnabled', 'False')],
        }),
      ],
    };
    const { code, out } = await live('status');
    expect(code).toBe(1);
    expect(out.split('\n').map((line) => line.trim().split(/ {2,}/))).toEqual([
      ['NAMESPACE', 'NAME', 'OPERATOR', 'VERSION', 'MODE', 'NODES', 'STATE'],
      ['clusters', 'classic', 'Upstream', 'none > 4.20.10', 'KubeVirt Public, API load balancer', '2/2', 'Degraded'],
      ['clusters', 'demo', 'BuiltIn', '1.33.4 > 1.34.3', 'KubeVirt Public, API load balancer', '2/3', 'Available'],
      [''],
      ['Failing conditions'],
      ['clusters/classic', 'Degraded', 'etcd has 1 of 3'],
      ['clusters/demo', 'NodePool/workers', 'Ready', 'one is down'],
      [''],
    ]);
  });

  test.each([
    ['BuiltIn', 'SizeApplied', 'False', 0],
    ['BuiltIn', 'FromANewerOperator', 'False', 0],
    ['BuiltIn', 'AutoNodeEnabled', 'False', 1],
    ['Upstream', 'ClusterVersionFailing', 'False', 0],
    ['Upstream', 'ClusterVersionFailing', 'True', 1],
    ['Upstream', 'ValidOIDCConfiguration', 'False', 1],
  ])('of a %s cluster whose %s is %s exits %d', async (operator, type, status, code) => {
    serve(operator, 1, { conditions: [...AVAILABLE.conditions, condition(type, status)] });
    expect((await live('status')).code).toBe(code);
  });

  test('takes hibernation for a state, and doctor names it as the cause', async () => {
    serve('BuiltIn', 1, { conditions: [condition('Available', 'False'), condition('Hibernated', 'True')] });
    served.endpointslices = [];
    const { code, out } = await live('status', '--format', 'json');
    expect([code, JSON.parse(out)]).toMatchObject([0, [{ cluster: 'demo', state: 'Hibernated', failing: [] }]]);
    expect((await causeOf()).cure).toContain('spec.hibernate');
  });

  test('says what to do about a wrong cluster, file or context', async () => {
    served = {};
    expect((await live('status')).err).toContain('serves no HostedClusters');
    expect((await live('status', '--context', 'b')).err).toContain('has no context b');
    expect(await hsc('status', '--kubeconfig', `${kubeconfig}.missing`)).toMatchObject({
      code: 2,
      err: expect.stringContaining('there is no kubeconfig at'),
    });
    const { err } = await hsc('status', '--kubeconfig', file('token: hush\n users: ['));
    expect([/\.yaml cannot be read as a kubeconfig/.test(err), err.includes('hush')]).toEqual([true, false]);
    served = { hostedclusters: 403 };
    expect((await live('status')).err).toMatch(/would not list hostedclusters .* with -n/);
    const silent = kubeconfigFor(await listen(createTcpServer((socket) => socket.on('error', () => {}).resume())));
    expect((await hsc('status', '--kubeconfig', silent, '--timeout', '0.2')).err).toContain('no answer in 0.2 s');
  });
});
