import { NODE_POOL_LABEL } from '../../../../lib/api/group';
import { importedName } from '../../../../src/contracts/control-plane';
import { renderWorkload } from '../../../../src/control-plane-operator/framework/workload';
import { InMemoryControlPlane } from '../in-memory';

const SMALL = { controllerAvailabilityPolicy: 'SingleReplica' };
const OPTIONAL = ['ignition-server', 'konnectivity-server', 'kube-scheduler', 'node controllers', 'watch caches'];

const keys = new InMemoryControlPlane({ ...SMALL, auditWebhook: { name: 'sink' } });
beforeAll(() => keys.makeKeys());

function rendered(spec: object, prepare?: (plane: InMemoryControlPlane) => unknown) {
  const plane = new InMemoryControlPlane({ ...SMALL, ...spec });
  keys.objects.forEach(plane.put);
  plane.put({ kind: 'Service', metadata: { name: 'etcd-client' }, spec: { clusterIP: '192.0.2.1' } });
  prepare?.(plane);
  const cp = plane.describe();
  for (const cache of [cp.secrets, cp.configMaps]) {
    const { get } = cache;
    Object.assign(cache, { get: (name: string) => get(name) ?? { metadata: { name }, data: {} } });
  }
  const containers = cp.features
    .flatMap(({ components = [] }) => components)
    .filter(({ name, enabled }) => /^(kube|ignition)-/.test(name) && (enabled?.(cp) ?? true))
    .flatMap((component) => renderWorkload(component, cp).spec.template.spec.containers);
  const args = containers.flatMap((container) => container.args).join(' ');
  const running = [
    ...containers.map(({ name }) => name),
    !args.includes('-node-lifecycle-controller') && 'node controllers',
    !args.includes('--watch-cache-sizes') && 'watch caches',
  ];
  return { args, running: OPTIONAL.filter((name) => running.includes(name)) };
}

test('a small cluster runs nothing for nodes, and still dials no webhook directly', () => {
  const { args, running } = rendered({});
  expect(running).toEqual([]);
  expect(args).toContain('--egress-selector-config-file');
});

const pool = {
  kind: 'Secret',
  metadata: { name: 'node-pool-a', labels: { [NODE_POOL_LABEL]: 'a' } },
  data: { definition: btoa('{}') },
};

test.each<[string, object, (plane: InMemoryControlPlane) => unknown]>([
  ['a pool', {}, (plane) => plane.put(pool)],
  ['a node with no pool', {}, (plane) => (plane.status.nodeEndpoints = [{ nodeCount: 1 }])],
  ['a larger size', { sizing: { class: 'Medium' } }, () => {}],
  ['high availability', { controllerAvailabilityPolicy: 'HighlyAvailable' }, () => {}],
])('%s starts it all', (_what, spec, prepare) => {
  expect(rendered(spec, prepare).running).toEqual(OPTIONAL);
});

test('the scheduler stays once it runs, and starts for a setting of its own', () => {
  const started = rendered({}, (plane) => plane.put({ kind: 'Deployment', metadata: { name: 'kube-scheduler' } }));
  const set = rendered({ configuration: { extraArgs: { 'kube-scheduler': { v: '1' } } } });
  expect([started.running, set.running]).toEqual([['kube-scheduler'], ['kube-scheduler']]);
});

test("an audit webhook needs the tunnel's server, which relays its events", () => {
  const sink = { clusters: [{ name: 'a', cluster: { server: 'https://audit.example.com' } }] };
  const kubeconfig = { ...sink, contexts: [{ name: 'a', context: { cluster: 'a' } }], 'current-context': 'a' };
  const data = { 'webhook-kubeconfig': btoa(JSON.stringify(kubeconfig)) };
  const { args, running } = rendered({ auditWebhook: { name: 'sink' } }, (plane) =>
    plane.put({ kind: 'Secret', metadata: { name: importedName('sink') }, data }),
  );
  expect([running, args]).toEqual([['konnectivity-server'], expect.stringContaining('--audit-relay=')]);
});
