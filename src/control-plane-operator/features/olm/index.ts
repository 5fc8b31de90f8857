import { PLACEMENT_PLUGINS } from '../../../../lib/olm/objects';
import { condition, findCondition } from '../../../runtime';
import { API_SERVER, type ControlPlane, type Feature } from '../../framework';
import { extensionUser, kubeconfigFor } from './access';
import { UPGRADEABLE, upgradeable } from './compatibility';
import { controlPlaneExtensionsOf, reconcileControlPlaneExtensions, workloadName } from './control-plane-extensions';
import { CONTROLLER_CERTIFICATES, catalogd, operatorController } from './controllers';
import { guestKeeper, startGuestKeeper } from './guest-keeper';

const READY = 'ExtensionsReady';

function stoppedExtensions(cp: ControlPlane): string[] {
  return controlPlaneExtensionsOf(cp).flatMap((extension) => {
    const name = workloadName(extension);
    if (cp.deployments.get(name)?.status?.readyReplicas) return [];
    const trouble = cp.pods.list().find((pod) => pod.trouble && pod.metadata.labels?.app === name)?.trouble;
    return `control plane extension ${extension.name}: ${trouble ?? 'not yet running'}`;
  });
}

function report(cp: ControlPlane): void {
  if (!cp.spec.olm) {
    cp.status.extensions = undefined;
    return [READY, UPGRADEABLE].forEach((type) => cp.removeCondition(type));
  }
  const findings = guestKeeper(cp)?.findings;
  if (!findings || findings.generation !== cp.hcp.metadata.generation) {
    // What was last seen stands until the guest has been read again, so a restart lifts no limit.
    if (!findCondition(cp.hcp, READY)) cp.setCondition(condition(READY, false, 'NotReady', 'Waiting for the guest.'));
    return;
  }
  const unready = [...findings.unready, ...stoppedExtensions(cp)].join('; ');
  cp.setCondition(unready ? condition(READY, false, 'NotReady', unready) : condition(READY, true));
  cp.setCondition(upgradeable(findings.extensions, cp.version));
  cp.status.extensions = findings.extensions.length > 0 ? [...findings.extensions] : undefined;
}

/** OLM v1, and extensions in the control plane. It is always enabled, as it clears up after itself when turned off. */
export const olm: Feature = {
  name: 'olm',
  components: [catalogd, operatorController],
  startInGuest: startGuestKeeper,

  certificates: (cp) => [
    ...(cp.spec.olm ? CONTROLLER_CERTIFICATES : []),
    ...controlPlaneExtensionsOf(cp).map((each) => kubeconfigFor(workloadName(each), extensionUser(each))),
  ],

  // Given again, the flag adds to its list. As one of `apiServer.flags` it would replace the list.
  adjust({ spec }, cp) {
    const container = cp.spec.olm && spec.template.spec.containers.find(({ name }) => name === API_SERVER);
    container?.args?.push(`--enable-admission-plugins=${PLACEMENT_PLUGINS.join(',')}`);
  },

  async reconcile(cp) {
    report(cp);
    await reconcileControlPlaneExtensions(cp);
    const fault = cp.spec.olm && guestKeeper(cp)?.fault;
    if (fault) throw new Error(`in the guest: ${fault}`);
  },
};
