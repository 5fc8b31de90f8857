import { IMAGES, Lab } from '../../lab';

/** A pod that passes the restricted Pod Security level. */
export function pod(namespace: string, name: string, container: object, spec: object = {}) {
  const confined = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace, name, labels: { app: name } },
    spec: {
      terminationGracePeriodSeconds: 0,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: 1001,
        fsGroup: 2000,
        seccompProfile: { type: 'RuntimeDefault' },
      },
      containers: [{ name: 'main', image: IMAGES.busybox, securityContext: confined, ...container }],
      ...spec,
    },
  };
}

/** A container that answers "hello" on port 8080. */
export const webServer = {
  command: ['sh', '-c', 'echo hello >/tmp/index.html && httpd -f -p 8080 -h /tmp'],
  readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
};

export function service(namespace: string, name: string, spec: object, annotations: object = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { namespace, name, annotations },
    spec: { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 8080 }], ...spec },
  };
}

/** The page at a URL, as seen from inside the lab or a machine. */
export const page = (from: Pick<Lab, 'exec'>, url: string) =>
  from.exec('timeout', ['3', 'busybox', 'wget', '-qO-', url]);
