import { PRIORITY_CLASSES } from '../../lib/api/priority-classes';
import type { HostedClusterSpec } from '../../lib/api/types.generated';
import { NON_ROOT_ID, restrictedPod } from '../../lib/kubernetes/pods';
import type { Container, PodSpec, Probe, Volume, VolumeMount } from '../runtime';
import { PULL_SECRET } from './control-plane';

/** Collects the volumes of a pod while its flags are written: each method mounts something and returns its path. */
export class Mounts {
  readonly volumes: Volume[] = [];
  readonly volumeMounts: VolumeMount[] = [];

  /** `as` names the volume and the folder. Give it when the name comes from a user, as it must be a DNS label. */
  secret(name: string, key?: string, as = name): string {
    return this.add({ name: `secret-${as}`, secret: { secretName: name, defaultMode: 0o440 } }, `secrets/${as}`, key);
  }

  configMap(name: string, key?: string, as = name): string {
    return this.add({ name: `config-${as}`, configMap: { name } }, `config/${as}`, key);
  }

  /** A token of the pod's service account that only this audience accepts. */
  serviceAccountToken(audience: string, as: string): string {
    const sources = [{ serviceAccountToken: { audience, expirationSeconds: 3600, path: 'token' } }];
    return this.add({ name: `token-${as}`, projected: { sources } }, `tokens/${as}`, 'token');
  }

  private add(volume: Volume, folder: string, key: string | undefined): string {
    const mountPath = `/etc/hsc/${folder}`;
    if (!this.volumes.some(({ name }) => name === volume.name)) {
      this.volumes.push(volume);
      this.volumeMounts.push({ name: volume.name, mountPath, readOnly: true });
    }
    return key === undefined ? mountPath : `${mountPath}/${key}`;
  }
}

type Check = Pick<Probe, 'httpGet' | 'tcpSocket'>;

/** Notices a start within a second, allows ten minutes for it, and restarts only after a minute of failure. */
export function probes(
  ready: Check,
  live: Check,
  started = ready,
): Pick<Container, 'startupProbe' | 'readinessProbe' | 'livenessProbe'> {
  return {
    startupProbe: { ...started, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 600 },
    readinessProbe: { ...ready, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 3 },
    livenessProbe: { ...live, periodSeconds: 15, timeoutSeconds: 10, failureThreshold: 4 },
  };
}

/** Runs one of this project's programs. Add `runProgramProbes` if it uses `runProgram`. */
export function programContainer(image: string, program: string, v8Flags: readonly string[] = []): Container {
  return {
    name: program,
    image,
    // A small young generation: V8's default would hold on to 32 MiB more in each idle process.
    command: ['node', '--max-semi-space-size=1', ...v8Flags, `/app/${program}.mjs`],
    resources: { requests: { cpu: '10m', memory: '64Mi' } },
  };
}

/** For a program that serves /readyz and /healthz. */
export const healthProbes = (port: number): ReturnType<typeof probes> =>
  probes({ httpGet: { path: '/readyz', port } }, { httpGet: { path: '/healthz', port } });

export const runProgramProbes = healthProbes(8081);

const withDefaults = (container: Container): Container => ({
  imagePullPolicy: 'IfNotPresent',
  terminationMessagePolicy: 'FallbackToLogsOnError',
  ...container,
});

/** What every pod of a control plane gets: the restricted Pod Security level, placement and the pull secret. */
export function controlPlanePod(pod: PodSpec, spec: HostedClusterSpec, userId = NON_ROOT_ID): PodSpec {
  const { nodeSelector, tolerations, pullSecret } = spec;
  const own: PodSpec = {
    priorityClassName: PRIORITY_CLASSES.controlPlane.name,
    automountServiceAccountToken: pod.serviceAccountName !== undefined,
    ...pod,
    securityContext: { fsGroup: userId, fsGroupChangePolicy: 'OnRootMismatch', ...pod.securityContext },
    initContainers: pod.initContainers?.map(withDefaults),
    containers: pod.containers.map(withDefaults),
  };
  return restrictedPod(own, { nodeSelector, tolerations, imagePullSecret: pullSecret?.name && PULL_SECRET }, userId);
}
