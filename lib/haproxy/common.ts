export const HEALTH_PORT = 9444;
export const HEALTH_PATH = '/haproxy_ready';

export function section(heading: string, lines: readonly string[]): string {
  return [heading, ...lines.map((line) => `  ${line}`), ''].join('\n');
}

/** Listens on both IP families. */
export function bind(port: number): string {
  return `bind :::${port} v4v6`;
}

/** Waits for the TLS ClientHello, and puts the name that it asks for into `txn.host`. */
export const READ_SERVER_NAME = [
  'tcp-request inspect-delay 5s',
  'tcp-request content reject unless { req.ssl_hello_type 1 }',
  'tcp-request content set-var(txn.host) req.ssl_sni,lower',
];

/** A whole configuration for a proxy that passes TLS through and never ends it. */
export function passthroughConfig(globals: readonly string[], sections: readonly string[]): string {
  return [
    // Room for 20,000 connections. A fixed maxconn would keep the proxy from starting where open files are scarcer.
    section('global', ['fd-hard-limit 41000', 'log stdout format raw local0 notice', ...globals]),
    section('defaults', [
      'mode tcp',
      'log global',
      'retries 3',
      'timeout connect 10s',
      'timeout queue 1m',
      // Watches and tunnels may be silent for hours.
      'timeout client 24h',
      'timeout server 24h',
      'timeout tunnel 24h',
      'timeout client-fin 30s',
      'timeout server-fin 30s',
      // Cloud load balancers and private links forget a connection after about four idle minutes.
      'option clitcpka',
      'clitcpka-idle 60s',
      'clitcpka-intvl 30s',
      'clitcpka-cnt 4',
    ]),
    section('frontend health', [
      bind(HEALTH_PORT),
      'mode http',
      'timeout http-request 30s',
      `monitor-uri ${HEALTH_PATH}`,
    ]),
    ...sections,
  ].join('\n');
}
