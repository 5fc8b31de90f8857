import type { Recording } from './pulumi';

/** The pods that the operator runs for each service, and the port on which they listen. */
export const SERVICE_PODS = {
  APIServer: { app: 'kube-apiserver', port: 6443 },
  OAuthServer: { app: 'oauth-openshift', port: 6443 },
  Konnectivity: { app: 'kube-apiserver', port: 8091 },
  Ignition: { app: 'ignition-server', port: 9090 },
};

export interface ServicePort {
  namespace: string;
  name: string;
  port: number;
}

function only<T>(found: T[], what: string): T {
  if (found.length !== 1) throw new Error(`Expected one ${what}, found ${found.length}`);
  return found[0];
}

const objects = (run: Recording, kind: string, namespace?: string) =>
  run.manifests.filter((each) => each.kind === kind && (!namespace || each.metadata.namespace === namespace));

/** Where a router's configuration sends a server name that arrives on a port. */
function routedTo(config: string, port: number, hostname: string): ServicePort {
  const sections = config.split(/^(?=\S)/m);
  const frontend = only(
    sections.filter((text) => text.startsWith('frontend') && new RegExp(`bind \\S*:${port}\\b`).test(text)),
    `listener on ${port}`,
  );
  const rule = only(
    frontend.split('\n').filter((line) => line.includes(` ${hostname} `)),
    `rule for ${hostname} on ${port}`,
  );
  const backend = only(
    sections.filter((text) => text.startsWith(`backend ${rule.trim().split(' ')[1]}\n`)),
    `backend for ${hostname}`,
  );
  const [, name, namespace, target] = /server \S+ ([^.]+)\.([^.]+)\.\S+:(\d+)/.exec(backend)!;
  return { name, namespace, port: Number(target) };
}

/** Follows a connection from a Service's port, through an HcpRouter if one is behind it, to the pods that answer. */
export function podsBehind(
  run: Recording,
  { namespace, name, port }: ServicePort,
  hostname: string,
): { app: string; port: number } {
  const { spec } = only(
    objects(run, 'Service', namespace).filter(({ metadata }) => metadata.name === name),
    `Service ${name}`,
  );
  const { targetPort } = only<any>(
    spec.ports.filter((each) => each.port === port),
    `port ${port} of ${name}`,
  );
  const router = objects(run, 'Deployment', namespace).find(
    (each) => each.spec.template.metadata.labels.app === spec.selector.app,
  );
  return router ? podsBehindRouter(run, router, targetPort, hostname) : { app: spec.selector.app, port: targetPort };
}

/** The same from a port of the router's own pods. `router` is its Deployment. */
export function podsBehindRouter(run: Recording, router: any, port: number, hostname: string) {
  const mounted = router.spec.template.spec.volumes.map((volume) => volume.configMap?.name);
  const { data } = only(
    objects(run, 'ConfigMap', router.metadata.namespace).filter(({ metadata }) => mounted.includes(metadata.name)),
    'router configuration',
  );
  return podsBehind(run, routedTo(data['haproxy.cfg'], port, hostname), hostname);
}

/** The same from the management ingress, which serves a name through its Route. */
export function podsBehindRoute(run: Recording, hostname: string) {
  const { metadata, spec } = only(
    objects(run, 'Route').filter((route) => route.spec.host === hostname),
    `Route for ${hostname}`,
  );
  const service = only(
    objects(run, 'Service', metadata.namespace).filter((each) => each.metadata.name === spec.to.name),
    `Service ${spec.to.name}`,
  );
  const { port } = only<any>(
    service.spec.ports.filter(({ name }) => name === spec.port.targetPort),
    `port ${spec.port.targetPort}`,
  );
  return podsBehind(run, { namespace: metadata.namespace, name: spec.to.name, port }, hostname);
}
