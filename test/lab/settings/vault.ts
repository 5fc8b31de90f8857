import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../../support/programs';
import { ADDRESSES } from '../addresses';
import { CLUSTERS_NAMESPACE } from '../hosted-clusters';
import { IMAGES } from '../images/catalog';
import type { Lab } from '../lab';

const URL = `http://${ADDRESSES.node}:8200`;

/** Vault on the lab's node, with its data in files, so that it can be stopped and started again. */
export async function startVault(lab: Lab, keys: string[]) {
  const folder = mkdtempSync(lab.path('vault-'));
  const listener = [{ tcp: { address: `${ADDRESSES.node}:8200`, tls_disable: true } }];
  const config = { listener, storage: { file: { path: join(folder, 'data') } }, disable_mlock: true, api_addr: URL };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  const { port } = await lab.forward(ADDRESSES.node, 8200);
  const send = async (path: string, body?: object, token = '') => {
    const request = { method: body ? 'POST' : 'GET', body: JSON.stringify(body), headers: { 'x-vault-token': token } };
    // Node.js 20's first fetch never settles if its connection is closed at once, as it is before Vault listens.
    const signal = AbortSignal.timeout(10_000);
    const response = await fetch(`http://127.0.0.1:${port}/v1/${path}`, { ...request, signal });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return JSON.parse(text || '{}');
  };
  const run = async () => {
    const started = lab.startDaemon('vault', program('vault'), ['server', `-config=${folder}/config.json`]);
    await lab.waitFor('Vault', () => send('sys/init'));
    return started;
  };

  let daemon = await run();
  const { keys: shares, root_token: token } = await send('sys/init', { secret_shares: 1, secret_threshold: 1 });
  const unseal = () => send('sys/unseal', { key: shares[0] });
  await unseal();
  await lab.waitFor('the transit engine', () => send('sys/mounts/transit', { type: 'transit' }, token));
  for (const key of keys) await send(`transit/keys/${key}`, {}, token);
  const metadata = { name: 'vault-token', namespace: CLUSTERS_NAMESPACE };
  await lab.apply({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { VAULT_TOKEN: token } });

  return {
    /** The value of `secretEncryption` for one of the keys. */
    encryptionWith: (KEY: string, VAULT_ADDR = URL) => ({
      type: 'kms',
      kms: {
        provider: 'Custom',
        image: IMAGES.project,
        custom: {
          args: ['--input-type=module', '-e', 'await import(process.env.PLUGIN)'],
          env: {
            KEY,
            VAULT_ADDR,
            PLUGIN: `data:text/javascript;base64,${readFileSync(join(__dirname, 'vault-plugin.mjs'), 'base64')}`,
          },
          credentials: { name: metadata.name },
          urls: [URL],
        },
      },
    }),
    stop: () => daemon.stop(),
    async start() {
      daemon = await run();
      await unseal();
    },
  };
}
