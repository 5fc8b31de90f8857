import { MAP_FOLDER, RUNTIME_SOCKET } from '../../lib/haproxy/shared-ingress-config';
import { KubeClient, aborted, defaultConnection, requiredEnv, runProgram } from '../runtime';
import { HaproxyMaps, readMaps } from './haproxy-maps';
import { startSidecar, writeInitialMaps } from './sidecar';

const NAME = 'shared-ingress';

runProgram(NAME, async ({ signal, ready }) => {
  const options = {
    signal,
    client: new KubeClient(await defaultConnection(), NAME),
    haproxy: new HaproxyMaps(MAP_FOLDER, RUNTIME_SOCKET),
    fixed: await readMaps(requiredEnv('FIXED_MAPS')),
  };
  if (process.argv.includes('--once')) return writeInitialMaps(options);
  await startSidecar(options);
  ready();
  await aborted(signal);
});
