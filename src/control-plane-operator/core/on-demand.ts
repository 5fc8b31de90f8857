// A small cluster with a single replica does not run what nothing uses yet.
import { poolOf } from '../../contracts/node-pools';
import { Informer, nameOnly, Pod, type KubeObject } from '../../runtime';
import type { ControlPlane, GuestContext } from '../framework';

export const isSmall = ({ highlyAvailable, spec }: ControlPlane): boolean =>
  !highlyAvailable && (spec.sizing?.class ?? 'Small') === 'Small';

/** Whether what only nodes need must run: there is a pool, or a node that has none. */
export const servesNodes = (cp: ControlPlane): boolean =>
  !isSmall(cp) || cp.hcp.status?.nodeEndpoints !== undefined || cp.secrets.list().some(poolOf);

/** Calls back as soon as the guest has a Pod, and then stops watching. Those of the add-ons only wait for nodes. */
export function onFirstPod({ guest, signal }: GuestContext, found: () => void): void {
  const watch = new AbortController();
  const options = { signal: AbortSignal.any([signal, watch.signal]), metadataOnly: true, transform: nameOnly };
  new Informer<KubeObject>(guest, Pod, { ...options, fieldSelector: 'metadata.namespace!=kube-system' }).onChange(
    () => {
      if (!watch.signal.aborted) found();
      watch.abort();
    },
  );
}
