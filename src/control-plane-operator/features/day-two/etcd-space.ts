import { DAY_TWO_DEFAULTS } from '../../../../lib/api/defaults';
import { ETCD_FULL } from '../../../contracts/control-plane';
import type { MemberStatus } from '../../../etcd/member';
import { condition, controller, findCondition, recordEvent, unknownCondition, type Condition } from '../../../runtime';
import { ETCD, connectToMember, etcdMembers, type ConnectToMember } from '../../core/etcd';
import { MIB, liveQuota, volumeQuota } from '../../core/etcd-quota';
import { stillRolling, type Feature, type ReconcileContext } from '../../framework';

const HAS_SPACE = 'EtcdHasSpace';

const CHECK_MS = 30_000;
const RETRY_MS = 5000;
/** Shares of the quota. */
const [WARN_ABOVE, RESUME_BELOW, WORTH_FREEING] = [0.8, 0.9, 0.1];
const MIN_UNUSED_SHARE = 0.45;
const BETWEEN_DEFRAGMENTATIONS_MS = 10 * 60_000;

type Member = MemberStatus & { readonly name: string };

const inMiB = (bytes: number): number => Math.ceil(bytes / MIB);

/** The members that answer, the leader last. */
async function measure(cp: ReconcileContext, connect: ConnectToMember): Promise<Member[]> {
  const answers = await Promise.allSettled(
    etcdMembers(cp).map(async (name) => ({ name, ...(await connect(cp, name).status()) })),
  );
  return answers
    .flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []))
    .sort((a, b) => Number(a.isLeader) - Number(b.isLeader));
}

/** The messages hold no figure that changes, so a settled cluster's status is not written. */
function spaceCondition(cp: ReconcileContext, members: readonly Member[]): Condition {
  const quota = volumeQuota(cp);
  const cure = "Delete objects in the cluster, or raise the size of etcd's volume.";
  if (members.length === 0) return unknownCondition(HAS_SPACE, 'NoAnswer', 'No etcd member answers the operator.');
  if (members.some(({ isFull }) => isFull)) {
    const message = `etcd has reached its quota of ${inMiB(liveQuota(cp) ?? quota)} MiB (NOSPACE), and takes only reads and deletions.`;
    return condition(HAS_SPACE, false, ETCD_FULL, `${message} ${cure} Writes resume once a tenth of it is free.`);
  }
  if (members.every(({ size }) => size < quota * WARN_ABOVE)) return condition(HAS_SPACE, true);
  const message = `etcd's database is above ${WARN_ABOVE * 100}% of the ${inMiB(quota)} MiB that its volume has room for.`;
  return condition(HAS_SPACE, false, 'NearlyFull', `${message} ${cure}`);
}

async function defragment(cp: ReconcileContext, connect: ConnectToMember, { name, size, used }: Member): Promise<void> {
  await connect(cp, name).defragment();
  const message = `${name} was defragmented: of ${inMiB(size)} MiB, ${inMiB(used)} MiB were in use.`;
  await recordEvent(cp.client, cp.hcp, { type: 'Normal', reason: 'EtcdDefragmented', message });
}

/** Lifts the alarm if enough has been deleted. The API server's own compaction needs a write, so it cannot help. */
async function recover(cp: ReconcileContext, connect: ConnectToMember, { name, revision }: Member): Promise<void> {
  await connect(cp, name).compact(revision);
  const quota = liveQuota(cp) ?? volumeQuota(cp);
  const members = await measure(cp, connect);
  if (members.length === 0 || members.some(({ used }) => used > quota * RESUME_BELOW)) return;
  for (const member of members) if (member.size > quota * WARN_ABOVE) await defragment(cp, connect, member);
  await connect(cp, name).disarmNoSpace();
}

function dueForDefragmentation(cp: ReconcileContext, members: readonly Member[]): Member[] {
  const { defragment: isOn = true, defragmentAboveMiB = DAY_TWO_DEFAULTS.defragmentAboveMiB } =
    cp.spec.etcdMaintenance ?? {};
  if (!isOn || members.length < etcdMembers(cp).length || stillRolling(cp, [ETCD])) return [];
  const quota = volumeQuota(cp);
  return members.filter(
    ({ size, used }) =>
      (size >= defragmentAboveMiB * MIB && 1 - used / size >= MIN_UNUSED_SHARE) ||
      (size >= quota * WARN_ABOVE && size - used >= quota * WORTH_FREEING),
  );
}

/** Watches the size of the database, gives unused space back, and brings a full one back into service. */
export function etcdSpace(connect = connectToMember): Feature {
  let seen: Condition | undefined;
  const defragmentedAt = new Map<string, number>();
  return {
    name: 'etcd-space',

    reconcile(cp) {
      if (cp.spec.hibernate) return cp.removeCondition(HAS_SPACE);
      // An alarm outlasts a restart, so a database that was full is taken to be so until it answers.
      const staysFull = seen?.status === 'Unknown' && findCondition(cp.hcp, HAS_SPACE)?.reason === ETCD_FULL;
      if (seen && !staysFull) cp.setCondition(seen);
    },

    // A controller of its own, so that a slow member never holds up a pass.
    start({ signal, current, onPass, requeue }) {
      const checks = controller({ name: 'etcd-space', signal, reconcile, maxBackoffMs: CHECK_MS });
      onPass(() => checks.requeue(undefined, seen ? CHECK_MS : 0));
      const startedAt = performance.now();

      async function reconcile(): Promise<void> {
        const cp = current();
        if (!cp?.components.get(ETCD)?.available || cp.spec.hibernate) return;
        const members = await measure(cp, connect);
        // A network plugin takes a moment to admit a new pod to etcd. Until then, the stored answer stands.
        const isNew = !seen && performance.now() - startedAt < CHECK_MS;
        if (members.length === 0 && isNew && findCondition(cp.hcp, HAS_SPACE))
          return checks.requeue(undefined, RETRY_MS);
        const before = seen;
        seen = spaceCondition(cp, members);
        if (seen.reason !== before?.reason || seen.message !== before.message) requeue();
        const full = members.find(({ isFull }) => isFull);
        // One member in each check, which lets it catch up before the next one pauses.
        const due = dueForDefragmentation(cp, members).find(
          ({ name }) => Date.now() - (defragmentedAt.get(name) ?? 0) > BETWEEN_DEFRAGMENTATIONS_MS,
        );
        if (full) await recover(cp, connect, full);
        else if (due) {
          defragmentedAt.set(due.name, Date.now());
          await defragment(cp, connect, due);
        }
        checks.requeue(undefined, full || members.length === 0 ? RETRY_MS : CHECK_MS);
      }
    },
  };
}
