import { DAY_TWO_DEFAULTS } from '../../../../lib/api/defaults';
import { GROUP } from '../../../../lib/api/group';
import { Secret } from '../../../runtime';
import type { ControlPlane, ReconcileContext } from '../../framework';

/** On a key's Secret: since when every pod has run with its present contents. Replacing them removes it. */
const SETTLED_ANNOTATION = `${GROUP}/settled-since`;

export const overlapMs = ({ spec }: ControlPlane): number =>
  (spec.certificates?.overlapMinutes ?? DAY_TWO_DEFAULTS.overlapMinutes) * 60_000;

export function settledSince({ secrets }: Pick<ControlPlane, 'secrets'>, name: string): number | undefined {
  return Date.parse(secrets.get(name)?.metadata.annotations?.[SETTLED_ANNOTATION] ?? '') || undefined;
}

export async function markSettled({ client, namespace }: ReconcileContext, name: string): Promise<number> {
  const now = new Date();
  await client.patch(
    Secret,
    { name, namespace },
    { metadata: { annotations: { [SETTLED_ANNOTATION]: now.toISOString() } } },
  );
  return now.getTime();
}
