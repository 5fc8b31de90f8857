import { componentImage } from '../../../../lib/api/releases';
import { guestNetworks } from '../../core/networks';
import { type Feature, importedName, Waiting } from '../../framework';
import { awaitApiServerUpgrade } from '../day-two/upgrades';
import { coreDns } from './guest/coredns';
import { kubeProxy } from './guest/kube-proxy';
import { SYSTEM_NAMESPACE } from './guest/objects';
import { identityOf, readManifests } from './guest/user-manifests';
import { TUNNEL_NAMES } from './konnectivity';
import { dnsAddress } from './node-cluster';

/** kube-proxy, CoreDNS and the user's own manifests, where an object of the user's takes the place of ours. */
export const addOns: Feature = {
  name: 'add-ons',

  guestManifests(cp) {
    awaitApiServerUpgrade(cp);
    const { spec } = cp;
    const sources = (spec.guestManifests ?? []).map(({ name = '' }) => {
      const copy = cp.configMaps.get(importedName(name));
      if (!copy) throw new Waiting(`waiting for the ConfigMap ${name}`);
      return { name, data: copy.data ?? {} };
    });
    const users = readManifests(sources);
    const clash = users.find(
      ({ metadata }) => metadata.namespace === SYSTEM_NAMESPACE && TUNNEL_NAMES.includes(metadata.name),
    );
    if (clash)
      throw new Error(`spec.guestManifests: the name of ${identityOf(clash)} is the operator's: choose another.`);

    const replaced = new Set(users.map(identityOf));
    const podRanges = guestNetworks(spec).pods.map(({ cidr }) => cidr);
    const ours = [
      ...kubeProxy(componentImage(spec, 'kube-proxy'), cp.endpoint('APIServer', 'nodes'), podRanges),
      ...coreDns(componentImage(spec, 'coredns'), dnsAddress(cp)),
    ];
    return [...users, ...ours.filter((object) => !replaced.has(identityOf(object)))];
  },
};
