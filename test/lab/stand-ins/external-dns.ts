import { renameSync, writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { Api } from './api';
import { addressOf } from './cloud';

export const HOSTNAME_ANNOTATION = 'external-dns.alpha.kubernetes.io/hostname';

/** A name whose TXT record holds a Service's target while the zone has that Service, for whoever waits on a change. */
export const markerOf = (service: string) => `${service}.lab.invalid`;

export const isHostname = (name: string) => /^(\*\.)?([\w-]{1,63}\.)*[\w-]{1,63}\.?$/.test(name);

const absolute = (name: string) => name.replace(/\.?$/, '.');

let serial = 1;

/** Replaces the zone that CoreDNS serves. CoreDNS notices the new serial number. */
export function writeZone(file: string, records: string[]) {
  const head = ['$TTL 1', `. IN SOA ns.lab.invalid. lab.invalid. ${serial++} 60 60 60 1`];
  writeFileSync(`${file}.new`, [...head, ...records, ''].join('\n'));
  renameSync(`${file}.new`, file);
}

function recordsOf(service: any) {
  const target = service.spec.type === 'ExternalName' ? service.spec.externalName : addressOf(service);
  const hostnames: string | undefined = service.metadata.annotations?.[HOSTNAME_ANNOTATION];
  if (!target || !hostnames) return [];
  const data = isIP(target) ? `A ${target}` : `CNAME ${absolute(target)}`;
  const names = hostnames.split(',').map((name) => name.trim());
  return [
    ...names.filter(isHostname).map((name) => `${absolute(name)} IN ${data}`),
    `${markerOf(service.metadata.name)}. IN TXT "${target}"`,
  ];
}

/** Stands in for external-dns and its zones: publishes the hostname annotation of LoadBalancer and ExternalName Services. */
export function runExternalDns(api: Api, zoneFile: string) {
  // The zone that CoreDNS starts with was written by another process.
  serial = Math.floor(Date.now() / 1000);
  let served = '';
  api.control(['/api/v1/services'], async () => {
    const records = (await api.list('/api/v1/services')).flatMap(recordsOf);
    if (records.join() !== served) writeZone(zoneFile, records);
    served = records.join();
  });
}
