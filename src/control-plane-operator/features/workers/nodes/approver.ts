import {
  allSynced,
  type Cache,
  CertificateSigningRequest,
  Informer,
  type KubeClient,
  log,
  recordEvent,
  unless,
  WorkQueue,
} from '../../../../runtime';
import type { BootstrapTokens } from './bootstrap-tokens';
import { CLIENT_SIGNER, objectionTo, SERVING_SIGNER } from './certificate-policy';
import { type NodeSummary, onNodeChange } from './summary';

const isWaiting = ({ spec, status }: CertificateSigningRequest): boolean =>
  [CLIENT_SIGNER, SERVING_SIGNER].includes(spec.signerName) && !status?.conditions?.length;

/**
 * Approves the certificate requests of joining and joined nodes. Others are left pending, with an event that says why:
 * the facts may yet change, and an administrator can still approve them.
 */
export function approveNodeCertificates(
  guest: KubeClient,
  nodes: Cache<NodeSummary>,
  tokens: BootstrapTokens,
  signal: AbortSignal,
): void {
  const requests = new Informer(guest, CertificateSigningRequest, { signal });
  const reported = new WeakMap<CertificateSigningRequest, string>();
  const queue = new WorkQueue({ name: 'node-certificates', signal, reconcile });
  const reconsider = (): void => {
    for (const request of requests.list().filter(isWaiting)) queue.add(request.metadata.name);
  };
  requests.onChange((request) => isWaiting(request) && queue.add(request.metadata.name));
  onNodeChange(nodes, reconsider);
  tokens.cache.onChange(reconsider);

  async function reconcile(name: string): Promise<void> {
    await allSynced([nodes, tokens.cache], signal);
    const request = requests.get(name);
    if (!request || !isWaiting(request)) return;
    const message = objectionTo(request.spec, { nodes, isJoining: (user) => tokens.isLive(user, Date.now()) });
    if (message === undefined) {
      const approved = { type: 'Approved', status: 'True', reason: 'NodeVerified', message: 'It belongs to a node.' };
      await unless([404], guest.replace({ ...request, status: { conditions: [approved] } }, 'approval'));
      log.info({ request: name, user: request.spec.username }, 'approved');
    } else if (reported.get(request) !== message) {
      reported.set(request, message);
      await recordEvent(guest, request, { type: 'Warning', reason: 'NotApproved', message });
    }
  }
}
