import { alternatives, type FieldPath } from '../../util/problems';
import { STRATEGY_OPTION_KEYS } from '../../api/services';
import { SERVICE_NAMES } from '../../api/names';
import { strategyOf } from '../../publishing/mode';
import { type ClusterRule, listedServices, PLAN_INPUTS } from './rule';

const entryPath = (index: number, ...rest: string[]): FieldPath => ['spec', 'services', index, ...rest];

export const STRATEGY_RULES: readonly ClusterRule[] = [
  {
    code: 'service-missing',
    level: 'strict',
    summary: 'Each of the four services has an entry.',
    reads: ['platform', 'services'],
    *check({ spec, written, isFromProps, traits, operator, management: { installer } }) {
      // Props may leave services out, and get defaults. A file's list is taken as it is.
      const declared = isFromProps ? spec : written;
      if (!declared.services) return;
      const needed = SERVICE_NAMES.filter((service) => !traits.optionalServices?.includes(service));
      const hasWebhook =
        operator === 'Upstream' &&
        traits.upstream?.defaultsServices &&
        (installer?.has('enable-defaulting-webhook') ?? true);
      const isRefused = traits.upstream?.checksServices || declared.services.length < needed.length;
      const cannotAcknowledge = operator === 'BuiltIn' || (isRefused && !hasWebhook);
      for (const service of needed.filter((name) => !strategyOf(declared, name))) {
        // Leaving the API server to the webhook is common practice. Leaving out another service is usually a slip.
        const warnsOnly = hasWebhook && service === 'APIServer' && (!isRefused || installer !== undefined);
        const message = warnsOnly
          ? "APIServer has no entry, so upstream's defaulting webhook publishes it by LoadBalancer, if the operator has that webhook: add an entry to be sure"
          : `${service} has no entry: add one that says how it is published`;
        yield { path: ['spec', 'services'], message, warnsOnly, cannotAcknowledge: cannotAcknowledge && !warnsOnly };
      }
    },
  },
  {
    code: 'service-repeated',
    level: 'strict',
    summary: 'No service is listed twice.',
    reads: ['services'],
    *check({ spec: { services = [] }, operator }) {
      for (const [index, { service }] of services.entries()) {
        const first = services.findIndex((entry) => entry.service === service);
        if (first === index) continue;
        const message = `${service} is already listed as services[${first}], and only that entry would count: remove one`;
        yield { path: entryPath(index, 'service'), message, cannotAcknowledge: operator === 'BuiltIn' };
      }
    },
  },
  {
    code: 'service-retired',
    level: 'warning',
    summary: 'Entries for OIDC and OVNSbDb do nothing.',
    reads: ['services'],
    *check({ spec: { services = [] } }) {
      for (const [index, { service }] of services.entries()) {
        if (service !== 'OIDC' && service !== 'OVNSbDb') continue;
        const message = `${service} is retired and its entry does nothing: leave it out of new clusters; a running one must keep it`;
        yield { path: entryPath(index, 'service'), message };
      }
    },
  },
  {
    code: 'strategy-options',
    summary: 'A strategy has only the options of its type, and NodePort has an address.',
    reads: ['services', 'publishing'],
    *check({ spec: { services = [] } }) {
      for (const [index, { service, servicePublishingStrategy: strategy }] of services.entries()) {
        const path = entryPath(index, 'servicePublishingStrategy');
        for (const [type, key] of Object.entries(STRATEGY_OPTION_KEYS)) {
          if (!strategy[key] || type === strategy.type) continue;
          yield {
            path: [...path, key],
            message: `${service} is published by ${strategy.type}, so it cannot have ${key}: remove that, or change the type to ${type}`,
          };
        }
        if (strategy.type === 'NodePort' && !strategy.nodePort) {
          const message = `${service} is published by NodePort, so it needs the address of a management node: set one, or choose another strategy`;
          yield { path: [...path, 'nodePort', 'address'], message };
        }
      }
    },
  },
  {
    code: 'strategy-unsupported',
    summary: 'Each service uses a strategy that its platform supports.',
    reads: ['platform', 'services'],
    *check({ spec, traits, operator, access }) {
      for (const { service, strategy, path } of listedServices(spec)) {
        const routesOnly = access === 'Private' && operator === 'BuiltIn';
        const supported = routesOnly ? ['Route'] : traits.strategies[operator]?.[service];
        if (!supported || supported.some((type) => type === strategy.type)) continue;
        const where = routesOnly ? 'a Private cluster' : traits.label;
        yield {
          path: [...path, 'type'],
          message: `${service} cannot be published by ${strategy.type} on ${where}: use ${alternatives(supported)}`,
        };
      }
    },
  },
  {
    code: 'load-balancer-with-external-dns',
    level: 'strict',
    summary: 'With an external DNS domain, the API server is published by Route.',
    reads: PLAN_INPUTS,
    *check({ spec, publishing: { externalDnsDomain } }) {
      const api = listedServices(spec).find(({ service }) => service === 'APIServer');
      if (!externalDnsDomain || api?.strategy.type !== 'LoadBalancer') return;
      const message = `APIServer is published by LoadBalancer although the external DNS domain ${externalDnsDomain} is set: use Route, or drop the domain and set the load balancer's hostname`;
      yield { path: [...api.path, 'type'], message };
    },
  },
  {
    code: 'private-load-balancer-unreachable',
    level: 'warning',
    summary: "Upstream builds a private link to the API server's own load balancer on AWS only.",
    reads: PLAN_INPUTS,
    *check({ spec, plan, traits }) {
      const api = listedServices(spec).find(({ service }) => service === 'APIServer');
      if (!api || !plan.entryPoints.apiServerInternal || traits.upstream?.linksApiLoadBalancer) return;
      const message = `on ${traits.label} the upstream operator builds no private link to the API server's load balancer, so nodes may not reach it: use Route`;
      yield { path: [...api.path, 'type'], message };
    },
  },
];
