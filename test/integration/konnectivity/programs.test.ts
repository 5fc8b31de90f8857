import { buildSync } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { blocks, digestOf, echo, roundTrip, Scope } from '../../src/konnectivity/fixtures';
import { describeWithApiServer, freePorts, startApiServer, waitFor } from '../../support/api-server';
import { findProgram } from '../../support/programs';

const folder = mkdtempSync(join(tmpdir(), 'hsc-konnectivity-'));
const ours = [process.execPath, join(folder, 'konnectivity.cjs')];
let scope: Scope;

beforeAll(() => {
  const entryPoints = [join(__dirname, '../../../src/konnectivity/main.ts')];
  buildSync({ entryPoints, outfile: ours[1], bundle: true, platform: 'node' });
});
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => (scope = new Scope()));
afterEach(() => scope.close());

function start([command, ...args]: string[], flags: Record<string, string | number>) {
  const all = [...args, ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
  const child = spawn(command, all, { stdio: 'ignore' });
  scope.defer(() => child.kill('SIGKILL'));
  return child;
}

/** The same flags start our programs and upstream's. */
async function startTunnel({ server = [...ours, 'server'], agent = [...ours, 'agent'] } = {}) {
  const [credentials, [port]] = [await scope.credentials(), await freePorts(1)];
  const socketPath = join(scope.folder, 'socket');
  const path = await scope.balancer([port]);
  const children = {
    server: start(server, {
      'uds-name': socketPath,
      'agent-bind-address': '127.0.0.1',
      'agent-port': port,
      'cluster-ca-cert': credentials.server.ca,
      'cluster-cert': credentials.server.cert,
      'cluster-key': credentials.server.key,
    }),
    agent: start(agent, {
      'proxy-server-host': '127.0.0.1',
      'proxy-server-port': path.port,
      'agent-identifiers': 'default-route=true',
      'ca-cert': credentials.client.ca,
      'agent-cert': credentials.client.cert,
      'agent-key': credentials.client.key,
    }),
  };
  const dial = (target: string) => scope.dial(socketPath, target);
  const echoTarget = await scope.serve(echo);
  const probe = async () => {
    const socket = await dial(echoTarget);
    return roundTrip(socket).finally(() => socket.destroy());
  };
  const ready = () => waitFor('the tunnel', probe, 60_000);
  await ready();
  return { ...children, credentials, socketPath, path, dial, ready };
}

function peakMemoryMiB(pid?: number) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** Stops for half a second after every 128 MiB, which is long enough for the source to fill every buffer. */
async function* slowly(chunks: AsyncIterable<Buffer>, onPause = () => {}) {
  let sincePause = Infinity;
  for await (const chunk of chunks) {
    if ((sincePause += chunk.length) >= 128 << 20) {
      sincePause = 0;
      await sleep(500);
      onPause();
    }
    yield chunk;
  }
}

test('a gigabyte reaches a slow reader whole, with flat memory at both ends', async () => {
  const { dial, server, agent } = await startTunnel();
  let source;
  const reader = await dial(await scope.serve((socket) => Readable.from(blocks(1024)).pipe((source = socket))));
  const aheadMiB: number[] = [];
  const received = await digestOf(slowly(reader, () => aheadMiB.push((source.bytesWritten - reader.bytesRead) >> 20)));

  expect(received).toEqual(await digestOf(blocks(1024)));
  expect(received.bytes).toBe(1 << 30);
  // The kernel's own socket buffers make up most of this.
  expect(Math.max(...aheadMiB)).toBeLessThan(32);
  for (const { pid } of [server, agent]) expect(peakMemoryMiB(pid)).toBeLessThan(160);
}, 600_000);

test('a stopping agent lets its open connections finish', async () => {
  const { dial, agent } = await startTunnel();
  const open = await dial(await scope.serve(echo));
  agent.kill('SIGTERM');
  await sleep(300);
  expect(await roundTrip(open)).toBe('ping');
  open.end();
  expect(await once(agent, 'exit')).toEqual([0, null]);
});

test('the kernel keeps an idle watch alive on its way through the hop', async () => {
  const [port] = await freePorts(1);
  const target = await scope.serve(echo);
  start([...ours, 'hop'], { listen: `127.0.0.1:${port}`, target });
  await waitFor('the hop', () => {
    const pod = connect(port, '127.0.0.1');
    scope.defer(() => pod.destroy());
    return roundTrip(pod);
  });
  // In this table, timer 2 is the keepalive, and the time left on it is in hundredths of a second.
  const remote = `0100007F:${Number(target.split(':')[1]).toString(16).toUpperCase().padStart(4, '0')}`;
  const timer = new RegExp(`${remote} 01 \\S+ 02:(\\w+)`);
  const [, left] = await waitFor('the timer', () => timer.exec(readFileSync('/proc/net/tcp', 'utf8')), 20_000);
  expect(parseInt(left, 16) / 100).toBeLessThanOrEqual(40);
});

// Neither Debian nor conda-forge packages these, so they are never required.
describe.each([
  ['proxy-agent', 'agent', ['--health-server-host=127.0.0.1'], ['--health-server-port', '--admin-server-port']],
  [
    'proxy-server',
    'server',
    ['--mode=http-connect', '--server-port=0', '--health-bind-address=127.0.0.1', '--admin-bind-address=127.0.0.1'],
    ['--health-port', '--admin-port'],
  ],
])("upstream's %s, where it is on PATH", (name, end, flags, portFlags) => {
  const path = findProgram(name);
  (path ? test : test.skip)('works with our other end', async () => {
    const ports = (await freePorts(2)).map((port, index) => `${portFlags[index]}=${port}`);
    const tunnel = await startTunnel({ [end]: [path!, ...flags, ...ports] });
    const expected = await digestOf(blocks(32));

    const source = await scope.serve((socket) => Readable.from(blocks(32)).pipe(socket));
    expect(await digestOf(slowly(await tunnel.dial(source)))).toEqual(expected);

    // Upstream's agent drops what it has queued when told to close, so the sink answers before anyone hangs up.
    const sink = await scope.serve(async (socket) => {
      const chunks = [];
      for await (const chunk of slowly(socket.iterator({ destroyOnReturn: false }))) {
        if (chunks.push(chunk) && socket.bytesRead - socket.readableLength === expected.bytes) break;
      }
      socket.end((await digestOf(chunks)).sha256);
    });
    const upload = await tunnel.dial(sink);
    Readable.from(blocks(32)).pipe(upload, { end: false });
    expect(String(await once(upload, 'data'))).toBe(expected.sha256);

    await expect(tunnel.dial(`127.0.0.1:${await freePorts(1)}`)).rejects.toThrow();
    tunnel.path.cut();
    expect(await tunnel.ready()).toBe('ping');
  });
});

describeWithApiServer("a real API server's egress selector", () => {
  test('reaches a kubelet through the tunnel, and only through it', async () => {
    const { socketPath, credentials, agent } = await startTunnel();
    const config = join(scope.folder, 'egress.json');
    const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: socketPath } } };
    const header = { apiVersion: 'apiserver.k8s.io/v1beta1', kind: 'EgressSelectorConfiguration' };
    writeFileSync(config, JSON.stringify({ ...header, egressSelections: [{ name: 'cluster', connection }] }));
    const flags = [
      `--egress-selector-config-file=${config}`,
      `--kubelet-certificate-authority=${credentials.server.ca}`,
    ];
    const api = await startApiServer({ flags });
    scope.defer(api.stop);

    const tls = { cert: readFileSync(credentials.server.cert), key: readFileSync(credentials.server.key) };
    const kubelet = createServer(tls, (request, response) => response.end(`served ${request.url}`));
    const status = {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: await scope.listen(kubelet) } },
    };
    await api.request('POST', '/api/v1/nodes', { metadata: { name: 'node' }, status });
    const spec = { nodeName: 'node', containers: [{ name: 'main', image: 'none' }] };
    await api.request('POST', '/api/v1/namespaces/default/pods', { metadata: { name: 'pod' }, spec });
    expect(await api.kubectl(['logs', 'pod'])).toBe('served /containerLogs/default/pod/main');

    agent.kill('SIGKILL');
    const failure = () => api.kubectl(['logs', 'pod']).catch((error) => error.message);
    await waitFor(
      'the reason to reach the user',
      async () => /no Konnectivity agent is connected/.test(await failure()),
      60_000,
    );
  }, 300_000);
});
