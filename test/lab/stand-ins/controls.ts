// How tests steer the stand-ins. All of it goes through the management cluster, so it works from any process.
import { ADDRESSES } from '../addresses';
import { sha256 } from '../images/layers';
import type { Lab } from '../lab';
import { addressOf, HOLDS } from './cloud';
import { HOSTNAME_ANNOTATION, isHostname, markerOf } from './external-dns';

export class CloudControls {
  constructor(private readonly lab: Lab) {}

  /** Waits for a LoadBalancer Service's address. */
  async addressOf(namespace: string, name: string): Promise<string> {
    const path = `/api/v1/namespaces/${namespace}/services/${name}`;
    const address = async () => addressOf((await this.lab.request('GET', path)).body);
    await this.lab.waitFor(`an address for ${namespace}/${name}`, address);
    return (await address())!;
  }

  /** Keeps a Service without an address, whether or not it exists yet. */
  hold(namespace: string, name: string) {
    return this.setHold(`${namespace}.${name}`, 'pending');
  }

  release(namespace: string, name: string) {
    return this.setHold(`${namespace}.${name}`, null);
  }

  private async setHold(key: string, value: string | null) {
    const { status, body } = await this.lab.request('PATCH', `${HOLDS.collection}/${HOLDS.name}`, {
      data: { [key]: value },
    });
    if (status !== 200) throw new Error(body.message);
  }
}

const serviceFor = (hostname: string) => `record-${sha256(hostname.toLowerCase()).slice(0, 16)}`;

/** Records that a cloud's DNS or a person would hold. Each call resolves once the change is served. */
export class DnsControls {
  constructor(private readonly lab: Lab) {}

  /** Points a name, which may start with `*.`, at an IPv4 address or another name. */
  async add(hostname: string, target: string) {
    if (!isHostname(hostname)) throw new Error(`"${hostname}" is not a hostname`);
    const name = serviceFor(hostname);
    await this.lab.apply({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace: 'kube-system', name, annotations: { [HOSTNAME_ANNOTATION]: hostname } },
      spec: { type: 'ExternalName', externalName: target },
    });
    await this.lab.waitFor(`the record ${hostname}`, async () => (await this.marker(name)).includes(`"${target}"`));
  }

  async remove(hostname: string) {
    const name = serviceFor(hostname);
    await this.lab.request('DELETE', `/api/v1/namespaces/kube-system/services/${name}`);
    await this.lab.waitFor(`the record ${hostname} to go`, async () => (await this.marker(name)).includes('NXDOMAIN'));
  }

  /** The address that a name has in the lab, if any. */
  async resolve(hostname: string): Promise<string | undefined> {
    const answer = await this.lab.shell('getent ahostsv4 "$1" || (($? == 2))', hostname);
    return answer.split(' ')[0] || undefined;
  }

  private marker(service: string) {
    return this.lab.shell('busybox nslookup -type=txt "$1" "$2" || true', markerOf(service), ADDRESSES.externalDns);
  }
}
