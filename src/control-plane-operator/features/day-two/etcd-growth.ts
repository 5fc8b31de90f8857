import { controller, messageOf } from '../../../runtime';
import { ETCD, connectToMember, etcdPeerUrl, wantedMembers } from '../../core/etcd';
import {
  VOTERS_ANNOTATION,
  Waiting,
  stillRolling,
  type ControlPlane,
  type Feature,
  type ReconcileContext,
} from '../../framework';

const POLL_MS = 2000;

const isGrowing = (cp: ControlPlane): boolean => cp.highlyAvailable && cp.record().growth !== undefined;

/** For a cluster of release 0.1.0, which has no record of it. */
const hasLoneTemplate = ({ statefulSets }: ControlPlane): boolean =>
  statefulSets
    .get(ETCD)
    ?.spec?.template.spec?.containers[0]?.args?.includes('--listen-peer-urls=https://127.0.0.1:2380') ?? false;

/** Takes the steps that are due. etcd's member list tells which those are. Resolves with the stage that it has reached. */
async function grow(cp: ReconcileContext, connect: typeof connectToMember): Promise<'Alone' | 'Joining' | 'Grown'> {
  const etcd = connect(cp, 'etcd-0');
  const members = await etcd.members();
  const missing = wantedMembers(cp)
    .map((name) => etcdPeerUrl(cp, name))
    .filter((url) => !members.some(({ peerUrls }) => peerUrls.includes(url)));
  if (missing.length > 0) {
    // The first member must first have restarted, to listen for peers.
    if (stillRolling(cp, [ETCD])) return 'Alone';
    for (const url of missing) {
      await (url === etcdPeerUrl(cp, 'etcd-0') && members[0]
        ? etcd.moveMember(members[0].id, url)
        : etcd.addMember(url, true));
    }
    return 'Joining';
  }
  // Two voters are more fragile than one, so neither is promoted until both run.
  if (!members.every(({ hasStarted }) => hasStarted)) return 'Joining';
  for (const { id } of members.filter(({ isLearner }) => isLearner)) await etcd.promoteMember(id);
  return 'Grown';
}

/** Turns one member into three. The new ones join as learners, so the first keeps its quorum until they have the data. */
export function etcdGrowth(connect = connectToMember): Feature {
  let reached: Awaited<ReturnType<typeof grow>> | undefined;
  let failure: string | undefined;
  return {
    name: 'etcd-growth',

    async prepare(cp) {
      const { growth, hasData, restore } = cp.record();
      const isRestoring = restore?.state === 'InProgress';
      if (!cp.highlyAvailable || (!growth && hasData && !isRestoring && hasLoneTemplate(cp)))
        await cp.updateRecord({ growth: 'Alone' });
      else if (growth && reached) await cp.updateRecord({ growth: reached === 'Grown' ? undefined : reached });
    },

    adjust({ metadata, spec }, cp) {
      if (metadata.name !== ETCD || !isGrowing(cp)) return;
      metadata.annotations = { ...metadata.annotations, [VOTERS_ANNOTATION]: '1' };
      if (cp.record().growth === 'Alone') spec.replicas = 1;
    },

    reconcile(cp) {
      if (isGrowing(cp) && !cp.spec.hibernate)
        throw new Waiting(`growing to three members${failure ? ` (${failure})` : ''}`);
    },

    start({ signal, current, onPass, requeue }) {
      const steps = controller({ name: 'etcd-growth', signal, reconcile });
      onPass((cp) => isGrowing(cp) && steps.requeue(undefined, POLL_MS));

      async function reconcile(): Promise<void> {
        const cp = current();
        if (!cp || !isGrowing(cp) || cp.spec.hibernate || !cp.record().hasData) return;
        const before = `${reached} ${failure}`;
        try {
          [reached, failure] = [await grow(cp, connect), undefined];
        } catch (error) {
          failure = messageOf(error);
        }
        if (`${reached} ${failure}` !== before) requeue();
        steps.requeue(undefined, POLL_MS);
      }
    },
  };
}
