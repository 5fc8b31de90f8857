import { HAPROXY_IMAGE } from '../../../lib/api/releases';
import { Api } from './api';
import { HOSTNAME_ANNOTATION, isHostname } from './external-dns';

export const ROUTER_NAMESPACE = 'openshift-ingress';
const CONTROLLERS = '/apis/operator.openshift.io/v1/ingresscontrollers';
const ROUTES = '/apis/route.openshift.io/v1/routes';
const POD_LABEL = 'ingresscontroller.operator.openshift.io/deployment-ingresscontroller';

function selectorQuery({ matchLabels = {}, matchExpressions = [] }: any = {}) {
  const unary: Record<string, string> = { Exists: '', DoesNotExist: '!' };
  const terms = [
    ...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`),
    ...matchExpressions.map(({ key, operator, values }: any) =>
      operator in unary ? unary[operator] + key : `${key} ${operator.toLowerCase()} (${values})`,
    ),
  ];
  return `?labelSelector=${encodeURIComponent(terms.join())}`;
}

/** A Route's `targetPort` is a pod's port number, or the name of a port of the Service. */
function backendOf({ metadata, spec }: any, services: any[]) {
  const service = services.find((s) => s.metadata.namespace === metadata.namespace && s.metadata.name === spec.to.name);
  const wanted = spec.port?.targetPort;
  const port = service?.spec.ports.find((p: any) => wanted === undefined || [p.name, p.targetPort].includes(wanted));
  return port && `${service.spec.clusterIP}:${port.port}`;
}

async function configOf(api: Api, { spec }: any) {
  const namespaces = await api.list(`/api/v1/namespaces${selectorQuery(spec.namespaceSelector)}`);
  const services = await api.list('/api/v1/services');
  const routes = (await api.list(ROUTES + selectorQuery(spec.routeSelector)))
    .filter((route) => namespaces.some(({ metadata }) => metadata.name === route.metadata.namespace))
    .filter((route) => route.spec.tls?.termination === 'passthrough')
    .map((route) => ({
      host: route.spec.host ?? `${route.metadata.name}-${route.metadata.namespace}.${spec.domain}`,
      backend: backendOf(route, services),
    }))
    .filter(({ host, backend }) => isHostname(host) && backend);
  return [
    'global\n maxconn 1000',
    'defaults\n mode tcp\n timeout connect 10s\n timeout client 1h\n timeout server 1h',
    'frontend https\n bind :443\n tcp-request inspect-delay 5s\n tcp-request content accept if { req.ssl_hello_type 1 }',
    ...routes.map(({ host }, index) => ` use_backend route${index} if { req.ssl_sni -i ${host} }`),
    ...routes.map(({ backend }, index) => `backend route${index}\n server service ${backend}`),
  ].join('\n');
}

function deploymentOf(metadata: any, config: string) {
  const container = {
    name: 'router',
    image: HAPROXY_IMAGE,
    command: ['sh', '-c', 'echo "$CONFIG" >/tmp/haproxy.cfg && exec haproxy -f /tmp/haproxy.cfg'],
    env: [{ name: 'CONFIG', value: config }],
    ports: [{ name: 'https', containerPort: 443 }],
    readinessProbe: { tcpSocket: { port: 443 }, periodSeconds: 1 },
    securityContext: { runAsUser: 0 },
  };
  const template = { metadata: { labels: metadata.labels }, spec: { containers: [container] } };
  const spec = { selector: { matchLabels: metadata.labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec };
}

function serviceOf(metadata: any, { domain, endpointPublishingStrategy }: any) {
  const internal = endpointPublishingStrategy?.loadBalancer?.scope === 'Internal';
  const annotations = {
    [HOSTNAME_ANNOTATION]: `*.${domain}`,
    'service.beta.kubernetes.io/azure-load-balancer-internal': String(internal),
  };
  const spec = { type: 'LoadBalancer', selector: metadata.labels, ports: [{ name: 'https', port: 443 }] };
  return { apiVersion: 'v1', kind: 'Service', metadata: { ...metadata, annotations }, spec };
}

/**
 * Stands in for OpenShift's ingress operator and router: one HAProxy pod for each IngressController, which passes TLS
 * through to the Routes that it selects. The pod is replaced when those change.
 */
export function runOpenShiftRouter(api: Api) {
  api.control([CONTROLLERS, ROUTES, '/api/v1/services'], async () => {
    for (const controller of await api.list(CONTROLLERS)) {
      const { name } = controller.metadata;
      const metadata = { name: `router-${name}`, namespace: ROUTER_NAMESPACE, labels: { [POD_LABEL]: name } };
      const deployment = deploymentOf(metadata, await configOf(api, controller));
      await api.apply(`/apis/apps/v1/namespaces/${ROUTER_NAMESPACE}/deployments`, deployment);
      if ((controller.spec.endpointPublishingStrategy?.type ?? 'LoadBalancerService') !== 'LoadBalancerService')
        continue;
      await api.apply(`/api/v1/namespaces/${ROUTER_NAMESPACE}/services`, serviceOf(metadata, controller.spec));
    }
    await removeOrphans(api);
  });
}

/** An IngressController lives in another namespace than its router, so it cannot own it. */
async function removeOrphans(api: Api) {
  const wanted = (await api.list(CONTROLLERS)).map(({ metadata }) => `router-${metadata.name}`);
  const namespace = `namespaces/${ROUTER_NAMESPACE}`;
  for (const collection of [`/apis/apps/v1/${namespace}/deployments`, `/api/v1/${namespace}/services`]) {
    for (const { metadata } of await api.list(collection)) {
      const ours = metadata.name === `router-${metadata.labels?.[POD_LABEL]}`;
      if (ours && !wanted.includes(metadata.name)) await api.send('DELETE', `${collection}/${metadata.name}`);
    }
  }
}
