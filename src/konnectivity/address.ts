export interface Address {
  host: string;
  port: number;
}

/** Reads `host:port` or `[IPv6]:port`. */
export function parseAddress(text: string): Address | undefined {
  const [, ipv6, name, port] = /^(?:\[([^\]]+)\]|([^:/\s]+)):(\d{1,5})$/.exec(text) ?? [];
  const host = ipv6 ?? name;
  return host && Number(port) <= 65535 ? { host, port: Number(port) } : undefined;
}
