import { ADDRESSES, addressIn } from './addresses';
import { Sandbox } from './sandbox/sandbox';

export const MACHINE_ROUTER = addressIn(ADDRESSES.machines, 1);

/** A script that lets the node and the machines reach a load balancer's address or range, given as `$1`. */
export const ROUTE_TO_LOAD_BALANCER = `
  ip route replace "$1" dev eth0
  ip -n gateway route replace "$1" via ${ADDRESSES.node}`;

/**
 * Wires the node to a NAT gateway, behind which machines live. Neither has a default route. The node has no route to
 * the machines, and the gateway none to pods or Services.
 */
export async function createNetwork(lab: Sandbox) {
  await lab.shell(`
    ip netns add gateway
    ip link add eth0 type veth peer name uplink netns gateway
    for address in ${ADDRESSES.node} ${ADDRESSES.clusterDns} ${ADDRESSES.externalDns}; do
      ip address add $address/24 dev eth0
    done
    ip link set eth0 up
    ip route add ${ADDRESSES.services} dev eth0
    echo nameserver ${ADDRESSES.clusterDns} >/etc/resolv.conf

    ip netns exec gateway sh -ec '
      ip address add ${ADDRESSES.gateway}/24 dev uplink
      ip link set uplink up
      ip link add machines address 02:00:00:00:00:01 type bridge
      ip address add ${MACHINE_ROUTER}/24 dev machines
      ip link set machines up
      echo 1 >/proc/sys/net/ipv4/ip_forward
      iptables -t nat -A POSTROUTING -o uplink -j MASQUERADE --random-fully'`);
  await lab.shell(ROUTE_TO_LOAD_BALANCER, ADDRESSES.publicLoadBalancers);
  await lab.shell(ROUTE_TO_LOAD_BALANCER, ADDRESSES.internalLoadBalancers);
}
