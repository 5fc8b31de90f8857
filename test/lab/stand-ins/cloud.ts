import { run } from '../../support/api-server';
import { ADDRESSES, addressIn } from '../addresses';
import { ROUTE_TO_LOAD_BALANCER } from '../network';
import { Api } from './api';

/** The ConfigMap whose keys, `NAMESPACE.NAME`, are the Services that get no address for now. */
export const HOLDS = { collection: '/api/v1/namespaces/kube-system/configmaps', name: 'lab-pending-load-balancers' };

const INTERNAL_ANNOTATIONS = {
  'service.beta.kubernetes.io/aws-load-balancer-internal': 'true',
  'service.beta.kubernetes.io/aws-load-balancer-scheme': 'internal',
  'service.beta.kubernetes.io/azure-load-balancer-internal': 'true',
  'networking.gke.io/load-balancer-type': 'Internal',
  'cloud.google.com/load-balancer-type': 'Internal',
};

export const addressOf = (service: any): string | undefined => service.status.loadBalancer?.ingress?.[0]?.ip;

const requestedAddress = ({ spec, metadata }: any): string | undefined =>
  spec.loadBalancerIP ?? metadata.annotations?.['service.beta.kubernetes.io/azure-load-balancer-ipv4'];

function chooseAddress(service: any, taken: Set<string | undefined>) {
  const annotations = service.metadata.annotations ?? {};
  const internal = Object.entries(INTERNAL_ANNOTATIONS).some(([key, value]) => annotations[key] === value);
  const range = internal ? ADDRESSES.internalLoadBalancers : ADDRESSES.publicLoadBalancers;
  // The first 49 of each range are left for loadBalancerIP.
  const pool = Array.from({ length: 205 }, (_, index) => addressIn(range, index + 50));
  return pool.find((address) => address === addressOf(service)) ?? pool.find((address) => !taken.has(address));
}

/** Stands in for a cloud's load balancers. It only hands out addresses: kube-proxy carries the traffic. */
export function runCloud(api: Api) {
  api.control(['/api/v1/services', HOLDS.collection], async () => {
    const services = (await api.list('/api/v1/services')).filter(({ spec }) => spec.type === 'LoadBalancer');
    const holds = await api.send('GET', `${HOLDS.collection}/${HOLDS.name}`);
    if (holds.kind !== 'ConfigMap') await api.send('POST', HOLDS.collection, { metadata: { name: HOLDS.name } });
    const taken = new Set(services.flatMap((service) => [addressOf(service), requestedAddress(service)]));
    for (const service of services) {
      const { namespace, name } = service.metadata;
      const held = holds.data?.[`${namespace}.${name}`] !== undefined;
      const ip = held ? undefined : (requestedAddress(service) ?? chooseAddress(service, taken));
      if (ip === addressOf(service)) continue;
      taken.add(ip);
      try {
        if (ip) await run('sh', ['-ec', ROUTE_TO_LOAD_BALANCER, 'sh', ip]);
      } catch (error) {
        // Like a cloud, it leaves a Service pending that asks for an impossible address, and serves the others.
        console.error(`${namespace}/${name}: ${(error as Error).message}`);
        continue;
      }
      const status = { loadBalancer: { ingress: ip ? [{ ip }] : null } };
      await api.send('PATCH', `/api/v1/namespaces/${namespace}/services/${name}/status`, { status });
    }
  });
}
