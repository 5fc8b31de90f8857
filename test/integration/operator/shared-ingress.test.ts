import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/api-server';
import { describeWithPrograms } from '../../support/programs';
import { SharedIngressRig } from './shared-ingress-rig';

describeWithPrograms(
  'etcd',
  'kube-apiserver',
  'kubectl',
  'haproxy',
)('the shared ingress sidecar', () => {
  let rig: SharedIngressRig;
  let one: { serviceName: string; port: number }, two: typeof one;
  const mapFiles = () => ['backends.map', 'allowed.map'].map((file) => readFileSync(join(rig.folder, file), 'utf8'));
  const until = (hostname: string, backend: string | undefined) =>
    waitFor(`${hostname} to reach ${backend}`, async () => (await rig.reach(hostname)) === backend, 60_000);

  beforeAll(async () => {
    rig = await SharedIngressRig.start();
    rig.fixed = { backends: new Map([['fixed.example.com', '127.0.0.1|1']]), allowed: new Map() };
    [one, two] = [await rig.addBackend('one'), await rig.addBackend('two')];
    await rig.startPod();
    await rig.join('a', one);
  }, 300_000);
  afterAll(() => rig?.stop());

  test('members join and leave with no reload, and open connections survive', async () => {
    expect(await rig.admission('a')).toMatchObject({ status: 'True' });
    const [ask, before] = [await rig.open('a.example.com'), mapFiles()];
    // So many blocks that the allow list takes several commands to load.
    const blocks = [...Array.from({ length: 200 }, (_, index) => `10.${index}.0.0/17`), '127.0.0.0/8'];
    await rig.join('b', two, undefined, blocks);
    await rig.admission('b');
    const leaving = await rig.open('b.example.com');
    await rig.leave('b');
    await until('b.example.com', undefined);
    expect([await ask(), await leaving()]).toEqual(['one', 'two']);
    expect(mapFiles()).toEqual(before);
  });

  test('an allow list takes effect at once, for that member alone', async () => {
    await rig.join('b', two, undefined, ['10.0.0.0/8']);
    await rig.admission('b');
    expect([await rig.reach('a.example.com'), await rig.reach('b.example.com')]).toEqual(['one', undefined]);
    await rig.join('b', two);
    await until('b.example.com', 'two');
  });

  test('a held name is refused even to an older member, and passes on when its holder leaves', async () => {
    await rig.join('a', one, ['a.example.com', 'B.example.com', 'fixed.example.com']);
    const refusal = await rig.admission('a');
    expect(refusal).toMatchObject({ status: 'False', reason: 'HostnameTaken' });
    expect(refusal.message).toMatch(/b\.example\.com is held.*fixed\.example\.com is held/);
    await rig.startPod();
    expect([await rig.reach('a.example.com'), await rig.reach('b.example.com')]).toEqual(['one', 'two']);
    await rig.leave('b');
    await until('b.example.com', 'one');
  });

  test('the maps survive a restart of HAProxy with no sidecar, and a restarted sidecar catches up', async () => {
    rig.stopSidecar();
    await rig.join('c', two);
    await rig.restartHaproxy();
    expect([await rig.reach('a.example.com'), await rig.reach('c.example.com')]).toEqual(['one', undefined]);
    await rig.restartSidecar();
    await until('c.example.com', 'two');
  });

  test('a member whose Service comes later is served from then on', async () => {
    await rig.join('late', { serviceName: 'late', port: 443 });
    expect(await rig.admission('late')).toMatchObject({ reason: 'ServiceNotFound' });
    await rig.addBackend('late');
    await waitFor('admission', async () => (await rig.admission('late')).status === 'True', 60_000);
    expect(mapFiles()[0]).toMatch(/^late\.example\.com 127\.77\./m);
  });
});
