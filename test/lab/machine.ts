import { mkdirSync } from 'node:fs';
import { ADDRESSES, addressIn } from './addresses';
import { ContainerHost } from './container-host';
import { Image } from './images/archive';
import { MACHINE_ROUTER } from './network';
import { Sandbox } from './sandbox/sandbox';

export interface MachineOptions {
  /** @default worker-N */
  hostname?: string;
  /**
   * Whether containerd is left running. Either way the images are in /var/lib/containerd.
   * @default true
   */
  containerd?: boolean;
}

/** Takes the next unused number. Making a folder is atomic, so processes that share a lab never get the same one. */
function claimNumber(lab: Sandbox) {
  for (let number = 10; number < 255; number++) {
    if (mkdirSync(lab.path('claims', String(number)), { recursive: true })) return number;
  }
  throw new Error('This lab has used all of its machine addresses. Start a new lab.');
}

/**
 * A freshly booted computer with containerd and no kubelet, behind a NAT gateway. It reaches node ports, load balancers,
 * published names and other machines. Nothing in the management cluster can open a connection to it.
 */
export class Machine extends ContainerHost {
  readonly address: string;
  private readonly link: string;

  private constructor(
    private readonly lab: Sandbox,
    number: number,
    readonly hostname: string,
  ) {
    super(lab.path(`machine-${number}`), lab);
    this.address = addressIn(ADDRESSES.machines, number);
    this.link = `machine${number}`;
  }

  static async start(lab: Sandbox, contents: { images: Image[]; store: string }, options: MachineOptions) {
    const number = claimNumber(lab);
    const machine = new Machine(lab, number, options.hostname ?? `worker-${number}`);
    try {
      await machine.boot(machine.hostname, ['/home']);
      await machine.connect();
      // As in containerd 2, so that the guest's CoreDNS can take port 53 without the real image's file capability.
      await machine.startContainerd({ ...contents, unprivilegedPorts: true });
      if (options.containerd === false) await machine.stopContainerd();
      return machine;
    } catch (error) {
      await machine.stop();
      throw error;
    }
  }

  /** Drops the machine's packets silently. Its connections stay open, and resume if the link returns in time. */
  async cutLink() {
    await this.lab.exec('ip', ['-n', 'gateway', 'link', 'set', this.link, 'nomaster']);
  }

  async restoreLink() {
    await this.lab.exec('ip', ['-n', 'gateway', 'link', 'set', this.link, 'master', 'machines', 'up']);
  }

  /** Makes the gateway forget the machine's connections, so that each is reset when it is next used. */
  async dropConnections() {
    // conntrack fails when there was nothing to delete.
    const script = 'said=$(ip netns exec gateway conntrack -D -s "$1" 2>&1) || [[ $said == *" 0 flow entries"* ]]';
    await this.lab.shell(script, this.address);
  }

  private async connect() {
    const veth = 'ip -n gateway link add "$1" type veth peer name eth0 netns "$(<"$2")"';
    await this.lab.shell(veth, this.link, this.path('pid'));
    await this.restoreLink();
    await this.shell(`
      ip address add ${this.address}/24 dev eth0
      ip link set eth0 up
      ip route add default via ${MACHINE_ROUTER}
      echo nameserver ${ADDRESSES.externalDns} >/etc/resolv.conf
      echo ${this.address} "$(hostname)" >>/etc/hosts`);
  }
}
