import {
  KMS_CREDENTIALS_FOLDER,
  KMS_SOCKET,
  KMS_TOKEN_FOLDER,
  declaredKmsPlugin,
  type KmsPlugin,
} from '../../../../lib/platforms/kms-plugins';
import { verbatim } from '../../../../lib/util/verbatim';
import { ConfigMap, Secret, condition, findCondition, hashOf, ignoreStatus, unknownCondition } from '../../../runtime';
import type { Condition, Container, Manifest, Volume, VolumeMount } from '../../../runtime';
import { encryptionKeysIn, pluginName, socketFolder } from '../../core/encryption';
import { ENCRYPTION_KEYS, KMS_TOKEN } from '../../core/names';
import { API_SERVER, Waiting, importedName, toEnv, type ControlPlane, type Feature } from '../../framework';
import { KMS_CHECK, Probe } from '../../framework/probe';
import { keepKmsToken } from './kms-token';

const AVAILABLE = 'KMSAvailable';
const NO_ANSWER = unknownCondition(
  AVAILABLE,
  'NoAnswer',
  'No API server has answered. A new one starts only if its KMS works.',
);

/** Those that the stored keys need. The declared one has its declared image and identity. */
export function pluginsInUse({ spec, secrets }: ControlPlane): KmsPlugin[] {
  const [secret, declared] = [secrets.get(ENCRYPTION_KEYS), declaredKmsPlugin(spec)];
  const stored = secret ? encryptionKeysIn(secret).flatMap(({ plugin }) => plugin ?? []) : [];
  const byName = new Map(stored.map((plugin) => [pluginName(plugin), plugin]));
  if (declared && byName.has(pluginName(declared))) byName.set(pluginName(declared), declared);
  return [...byName.values()];
}

const credentialsName = (original: string): string => `kms-credentials-${hashOf(original).slice(0, 8)}`;

/** The HyperShift operator removes its copy when the spec stops naming it, and the old plugin still needs one then. */
function credentialsCopy({ secrets }: ControlPlane, original: string): Secret {
  const name = credentialsName(original);
  const source = secrets.get(importedName(original)) ?? secrets.get(name);
  if (!source)
    throw new Waiting(
      `waiting for the Secret ${original}: secretEncryption must name it, as the stored Secrets need it`,
    );
  return { ...Secret.type, metadata: { name }, data: source.data };
}

function sidecarOf(plugin: KmsPlugin): { container: Container; volumes: Volume[] } {
  const name = pluginName(plugin);
  const credentials = plugin.credentials && credentialsName(plugin.credentials);
  const token = [{ secret: { name: KMS_TOKEN } }, ...(plugin.tokenExchange ? [{ configMap: { name } }] : [])];
  const volumes: [Volume, string][] = [[{ name, emptyDir: {} }, KMS_SOCKET.replace(/\/[^/]+$/, '')]];
  if (credentials)
    volumes.push([{ name: `${name}-credentials`, secret: { secretName: credentials } }, KMS_CREDENTIALS_FOLDER]);
  if (plugin.usesToken) volumes.push([{ name: `${name}-token`, projected: { sources: token } }, KMS_TOKEN_FOLDER]);
  const container: Container = {
    name,
    image: plugin.image,
    command: plugin.command?.map(verbatim),
    args: plugin.args?.map(verbatim),
    env: toEnv(plugin.env ?? {}).map((variable) => ({ ...variable, value: verbatim(variable.value) })),
    envFrom: credentials ? [{ secretRef: { name: credentials } }] : undefined,
    volumeMounts: volumes.map(([volume, mountPath]): VolumeMount => ({ name: volume.name, mountPath })),
    resources: { requests: { cpu: '10m', memory: '32Mi' } },
  };
  return { container, volumes: volumes.map(([volume]) => volume) };
}

function objectsOf(cp: ControlPlane, plugins: readonly KmsPlugin[]): Manifest[] {
  const originals = new Set(plugins.flatMap(({ credentials }) => credentials ?? []));
  const exchanges = plugins
    .filter(({ tokenExchange }) => tokenExchange)
    .map((plugin) => ({
      ...ConfigMap.type,
      metadata: { name: pluginName(plugin) },
      data: { 'credentials.json': JSON.stringify(plugin.tokenExchange) },
    }));
  return [...[...originals].map((original) => credentialsCopy(cp, original)), ...exchanges];
}

function verdict(error: string | undefined): Condition {
  if (!error) return condition(AVAILABLE, true);
  const message = `The KMS does not work, so writes of Secrets will fail and no new API server can start: ${error}`;
  return condition(AVAILABLE, false, 'PluginUnhealthy', message);
}

/** Runs a plugin beside each API server for every KMS key in use. `encryption-key.ts` moves between keys. */
export function kms(): Feature {
  let probe: Probe | undefined;
  let startProbe: (() => Probe) | undefined;
  return {
    name: 'kms',

    apiServer(cp) {
      const plugins = pluginsInUse(cp);
      if (plugins.length === 0) return {};
      const sidecars = plugins.map(sidecarOf);
      return {
        nativeSidecars: sidecars.map(({ container }) => container),
        volumes: sidecars.flatMap(({ volumes }) => volumes),
        volumeMounts: plugins.map((plugin) => ({ name: pluginName(plugin), mountPath: socketFolder(plugin) })),
        objects: objectsOf(cp, plugins),
        startupChecks: [KMS_CHECK],
      };
    },

    reconcile(cp) {
      if (pluginsInUse(cp).length === 0 || cp.spec.hibernate) return cp.removeCondition(AVAILABLE);
      probe ??= startProbe?.();
      // After a restart of this operator, the stored answer stands until the probe has its own.
      const known = probe?.result ? verdict(probe.result.error) : findCondition(cp.hcp, AVAILABLE);
      const update = known && cp.components.get(API_SERVER)?.available ? known : NO_ANSWER;
      cp.setCondition(update);
      if (update.status === 'False') throw new Error(update.message);
    },

    start: (operator) => keepKmsToken(operator, (cp) => pluginsInUse(cp).some(({ usesToken }) => usesToken)),

    startInGuest({ guest, signal, requeue }) {
      // An API server that has no KMS yet, or none any more, does not have the check.
      const check = async (): Promise<void> =>
        void (await ignoreStatus([404], guest.request('GET', `/readyz/${KMS_CHECK}`, { silenceMs: 15_000 })));
      startProbe = () => {
        const started = new Probe('kms-probe', check, signal, requeue);
        started.start();
        return started;
      };
    },
  };
}
