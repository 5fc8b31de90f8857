import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority, issueCertificate } from '../../../src/pki';
import { program } from '../../support/programs';
import { ADDRESSES } from '../addresses';
import { CLUSTERS_NAMESPACE } from '../hosted-clusters';
import type { Lab } from '../lab';

const [ACCESS_KEY, SECRET_KEY] = ['lab-access-key', 'lab/secret+key'];
export const PASSPHRASE = 'a passphrase for the lab';
const [BUCKET, FOLDER] = ['backups', 'lab/clusters'];

const metadata = (name: string) => ({ name, namespace: CLUSTERS_NAMESPACE });

/** Applies a passphrase, and returns the part of `backup` or `restore` that names it. */
export async function applyPassphrase(lab: Lab) {
  const stringData = { passphrase: `${PASSPHRASE}\n` };
  await lab.apply({ apiVersion: 'v1', kind: 'Secret', metadata: metadata('backup-passphrase'), stringData });
  return { encryption: { name: 'backup-passphrase' } };
}

/** SeaweedFS on the lab's node, with TLS and signed requests. The test itself goes in by its file interface. */
export async function startObjectStore(lab: Lab) {
  const folder = mkdtempSync(lab.path('object-store-'));
  const file = (name: string, content: string) => (writeFileSync(join(folder, name), content), join(folder, name));
  const ca = await createAuthority('object-store');
  const { cert, key } = await issueCertificate(ca, { commonName: 's3', usages: ['server'], hosts: [ADDRESSES.node] });
  const credentials = [{ accessKey: ACCESS_KEY, secretKey: SECRET_KEY }];
  const identities = [{ name: 'lab', credentials, actions: ['Read', 'Write', 'List'] }];
  mkdirSync(join(folder, 'data'));
  const daemon = lab.startDaemon('object-store', program('weed'), [
    'server',
    `-ip=${ADDRESSES.node}`,
    `-dir=${folder}/data`,
    '-master.volumeSizeLimitMB=64',
    '-volume.minFreeSpace=0',
    '-volume.preStopSeconds=0',
    '-master.telemetry=false',
    '-s3',
    `-s3.config=${file('identities.json', JSON.stringify({ identities }))}`,
    `-s3.cert.file=${file('tls.crt', cert)}`,
    `-s3.key.file=${file('tls.key', key)}`,
  ]);
  await lab.apply(
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: metadata('object-store'), data: { 'ca-bundle.crt': ca.cert } },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: metadata('object-store'),
      stringData: { AWS_ACCESS_KEY_ID: ACCESS_KEY, AWS_SECRET_ACCESS_KEY: SECRET_KEY },
    },
  );

  const origin = `http://127.0.0.1:${(await lab.forward(ADDRESSES.node, 8888)).port}`;
  const send = async (name: string, init?: RequestInit) => {
    const response = await fetch(`${origin}/buckets/${BUCKET}/${FOLDER}/${name}`, init);
    if (!response.ok) throw new Error(`${name}: ${response.status} ${await response.text()}`);
    return response;
  };
  const named = { name: 'object-store' };
  const s3 = {
    bucket: BUCKET,
    folder: FOLDER,
    endpoint: `https://${ADDRESSES.node}:8333`,
    credentials: named,
    certificateAuthority: named,
  };
  const store = {
    /** The part of `backup` or `restore` that says where. */
    location: { s3, ...(await applyPassphrase(lab)) },
    put: (name: string, body: Uint8Array) => send(name, { method: 'PUT', body }),
    get: async (name: string) => Buffer.from(await (await send(name)).arrayBuffer()),
    async list(): Promise<string[]> {
      const { Entries }: any = await (await send('', { headers: { accept: 'application/json' } })).json();
      return Entries.map(({ FullPath }: any) => FullPath.split('/').pop()).sort();
    },
    stop: () => daemon.stop(),
  };
  const isUp = async () => {
    (await lab.dial(ADDRESSES.node, 8333)).destroy();
    return store.put('someone-elses.backup', Buffer.from('not ours'));
  };
  await lab.waitFor('the object store', isUp).catch((error) => {
    store.stop();
    throw error;
  });
  return store;
}
