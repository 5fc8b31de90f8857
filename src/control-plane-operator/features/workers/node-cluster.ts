import { SSH_KEY, TRUST_BUNDLE_KEY } from '../../../contracts/control-plane';
import { formatAddress, httpsUrl, parseCidr } from '../../../../lib/util/addresses';
import { declaredGates } from '../../../../lib/api/feature-gate-releases';
import { registryMirror } from '../../../../lib/api/registry-mirrors';
import { componentImage } from '../../../../lib/api/releases';
import type { ServiceName } from '../../../../lib/api/services';
import { secretValue } from '../../../runtime';
import { KUBELET_CLIENT_SIGNER } from '../../core/names';
import { guestNetworks } from '../../core/networks';
import { type ControlPlane, importedName, PULL_SECRET, ROOT_CA } from '../../framework';
import { awaited } from '../awaited';
import { httpProxy } from './http-proxy';
import type { NodeCluster } from './payload';

/** By custom, the tenth address of the first service range. */
export function dnsAddress({ spec }: ControlPlane): string {
  const range = parseCidr(guestNetworks(spec).services[0] ?? '');
  if (!range || range.first + 10n >= range.last) {
    throw new Error(
      'spec.networking.serviceNetwork[0] has no room for the DNS Service: it needs at least 16 addresses.',
    );
  }
  return formatAddress(range.family, range.first + 10n);
}

/** Throws `Waiting` rather than describe a cluster with a part missing. */
export function nodeCluster(cp: ControlPlane): NodeCluster {
  const { spec } = cp;
  const secret = (name: string, key: string): string => awaited(name, secretValue(cp.secrets.get(name), key));
  const configMap = (name: string, key: string): string => awaited(name, cp.configMaps.get(name)?.data?.[key]);
  const imported = (reference: { name?: string } | undefined, read: typeof secret, key: string): string | undefined =>
    reference?.name ? read(importedName(reference.name), key) : undefined;
  const url = (service: ServiceName): string => {
    const { host, port } = cp.endpoint(service, 'nodes');
    return httpsUrl(host, port);
  };
  const trustBundles = [spec.additionalTrustBundle, spec.configuration?.proxy?.trustedCA].flatMap(
    (reference) => imported(reference, configMap, TRUST_BUNDLE_KEY) ?? [],
  );
  const proxy = httpProxy(cp);
  const networks = guestNetworks(spec);
  const first = cp.record().firstNodeEndpoint;
  return {
    apiServerUrl: url('APIServer'),
    hasMoved: first && httpsUrl(first.host, first.port) !== url('APIServer'),
    ignitionUrl: url('Ignition'),
    konnectivityUrl: url('Konnectivity'),
    rootCa: configMap(ROOT_CA, 'ca.crt'),
    kubeletClientCa: configMap(KUBELET_CLIENT_SIGNER, 'ca.crt'),
    advertiseAddress: networks.advertiseAddress,
    dnsAddress: dnsAddress(cp),
    ipv6: networks.pods.some(({ cidr }) => cidr.includes(':')),
    pauseImage: componentImage(spec, 'pause'),
    sshKeys: imported(spec.sshKey, secret, SSH_KEY),
    trustBundle: trustBundles.length > 0 ? trustBundles.join('\n') : undefined,
    pullSecret: spec.pullSecret?.name ? secret(PULL_SECRET, '.dockerconfigjson') : undefined,
    mirrors: [...(spec.imageContentSources ?? [])]
      .sort((a, b) => b.source.length - a.source.length)
      .flatMap(({ source, mirrors = [] }) => mirrors.flatMap((mirror) => registryMirror(source, mirror) ?? [])),
    featureGates: declaredGates(spec),
    proxy,
    declaredProxy: proxy && spec.configuration?.proxy,
  };
}
