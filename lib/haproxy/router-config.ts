import type { SharedIngressHost } from '../api/types.generated';
import { bind, passthroughConfig, READ_SERVER_NAME, section } from './common';

export interface ListenerConfig {
  readonly name: string;
  readonly port: number;
  readonly hosts: readonly SharedIngressHost[];
}

const backendName = ({ serviceName, port }: SharedIngressHost): string => `${serviceName}_${port}`;

/** The configuration of an HcpRouter. Every name must have passed its schema, as none is escaped. */
export function routerConfig(listeners: readonly ListenerConfig[], serviceDomain: string): string {
  const frontends = listeners.map(({ name, port, hosts }) =>
    section(`frontend ${name}`, [
      bind(port),
      ...READ_SERVER_NAME,
      ...hosts.map(
        (host) => `use_backend ${backendName(host)} if { var(txn.host) -m str ${host.hostname.toLowerCase()} }`,
      ),
    ]),
  );
  const targets = new Map(listeners.flatMap(({ hosts }) => hosts).map((host) => [backendName(host), host]));
  // `init-addr none` lets the router start, and be ready, before its Services exist.
  const backends = [...targets].map(([name, { serviceName, port }]) =>
    section(`backend ${name}`, [
      `server service ${serviceName}.${serviceDomain}:${port} resolvers cluster resolve-prefer ipv4 init-addr libc,none`,
    ]),
  );
  // A Service keeps its address, so the last answer stays good while the cluster's DNS is down.
  const resolvers = section('resolvers cluster', [
    'parse-resolv-conf',
    'hold timeout 24h',
    'hold refused 24h',
    'hold other 24h',
  ]);
  return passthroughConfig(['nbthread 2'], [resolvers, ...frontends, ...backends]);
}
