import { once } from 'node:events';
import { createServer, Server, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';
import { ConfigMap, Informer, KubeClient } from '../../../src/runtime';
import { waitFor } from '../../support/api-server';

const item = (name: string, version: number) => ({ metadata: { name, namespace: 'n', resourceVersion: `${version}` } });

// A real API server cannot be made to misbehave on cue, so this one is scripted.
describe('an informer whose server misbehaves', () => {
  let server: Server, client: KubeClient, stop: AbortController;
  let state: { items: object[]; version: number; refusals: number };
  let lists: number[], watches: ServerResponse[];

  beforeEach(async () => {
    [lists, watches, stop] = [[], [], new AbortController()];
    state = { items: [item('a', 1), item('b', 2)], version: 2, refusals: 0 };
    server = createServer((request, response) => {
      response.setHeader('content-type', 'application/json');
      if (request.url!.includes('watch=true')) return void (watches.push(response), response.flushHeaders());
      lists.push(Date.now());
      if (state.refusals-- > 0) response.writeHead(429, { 'retry-after': '1' }).end('{"message":"Too many requests"}');
      else response.end(JSON.stringify({ items: state.items, metadata: { resourceVersion: `${state.version}` } }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    client = new KubeClient({ server: url, credentials: () => ({}) }, 'test');
  });

  afterEach(() => {
    stop.abort();
    client.close();
    server.closeAllConnections();
    server.close();
  });

  function start(watchSeconds = 60) {
    const informer = new Informer(client, ConfigMap, { namespace: 'n', signal: stop.signal, watchSeconds });
    const seen: string[] = [];
    informer.onChange(({ metadata }, { current }) =>
      seen.push(`${metadata.name}@${current?.metadata.resourceVersion ?? 'gone'}`),
    );
    return { informer, seen };
  }

  test('a watch that stays open but goes silent ends in a relist that misses nothing', async () => {
    const { informer, seen } = start(0.4);
    await informer.synced();
    state = { items: [item('a', 3), item('c', 5)], version: 5, refusals: 0 };
    await waitFor('the relist', () => seen.length === 5, 10_000);
    expect(seen).toEqual(['a@1', 'b@2', 'a@3', 'b@gone', 'c@5']);
  });

  test('a list answered 429 is tried again no sooner than asked', async () => {
    state.refusals = 2;
    const { informer, seen } = start();
    await expect(informer.synced()).rejects.toThrow('Too many requests');
    await waitFor('the list', () => seen.length === 2, 20_000);
    expect(lists).toHaveLength(3);
    expect(Math.min(lists[1] - lists[0], lists[2] - lists[1])).toBeGreaterThanOrEqual(990);
  });

  test('an event may be split anywhere, and an expired version leads to a relist, even to older versions', async () => {
    const { seen } = start();
    await waitFor('a watch', () => watches[0]);
    const line = Buffer.from(`${JSON.stringify({ type: 'ADDED', object: item('é', 9) })}\n`);
    for (const byte of line) await new Promise((done) => watches[0].write(Buffer.of(byte), done));
    watches[0].write(`${JSON.stringify({ type: 'ERROR', object: { code: 410, message: 'too old' } })}\n`);
    await waitFor('the relist', () => seen.length === 4, 10_000);
    expect(seen).toEqual(['a@1', 'b@2', 'é@9', 'é@gone']);
  });
});
