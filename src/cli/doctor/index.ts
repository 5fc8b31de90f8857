import { nearMiss } from '../../../lib/api/near-miss';
import { quote } from '../../../lib/api/problems';
import { planTitle } from '../../../lib/publishing/describe';
import { endpointsOf } from '../../../lib/publishing/plan';
import { table } from '../../../lib/publishing/table';
import { type LiveCluster, liveClusters } from '../live/clusters';
import type { LiveFlags } from '../live/flags';
import { ManagementApi } from '../live/management';
import { type Check, isBroken } from './checks';
import { BLOCKING, checkConditions } from './conditions';
import { type EndpointReport, Examination } from './examination';
import { Inside } from './inside';

export interface Diagnosis {
  readonly namespace: string;
  readonly cluster: string;
  readonly title: string;
  readonly conditions: readonly Check[];
  readonly endpoints: readonly EndpointReport[];
  /** The first broken hop. */
  readonly cause: (Check & { readonly service?: string }) | null;
}

async function findCluster(api: ManagementApi, written: string, flags: LiveFlags): Promise<LiveCluster> {
  const [name = '', namespace = flags.namespace] = written.split('/').reverse();
  const all = await liveClusters(api, namespace);
  const [found, ...more] = all.filter(({ plan }) => plan.name === name);
  if (more.length > 0)
    throw new Error(
      `several clusters are called ${name}: write one as NAMESPACE/NAME, such as ${more[0]?.plan.namespace}/${name}`,
    );
  if (found) return found;
  const meant = nearMiss(
    name,
    all.map(({ plan }) => plan.name),
  );
  throw new Error(
    `there is no HostedCluster ${quote(written)}: ${meant ? `did you mean ${meant}?` : 'hsc status lists them'}`,
  );
}

/** A failing condition such as Available is mostly the symptom of a hop, and so comes last. */
function causeOf(conditions: readonly Check[], endpoints: readonly EndpointReport[]): Diagnosis['cause'] {
  const hops = endpoints
    .toSorted((a, b) => a.checks.length - b.checks.length)
    .flatMap(({ service, checks }) => checks.filter(isBroken).map((check) => ({ service, ...check })));
  const failing = conditions.filter(isBroken);
  return failing.find(({ detail }) => BLOCKING.test(detail)) ?? hops[0] ?? failing[0] ?? null;
}

/** All endpoints are probed at once, so the whole takes no longer than the slowest. */
export function diagnose(name: string, flags: LiveFlags & { private?: boolean }): Promise<Diagnosis> {
  return ManagementApi.use(flags, async (api) => {
    const cluster = await findCluster(api, name, flags);
    const { plan } = cluster;
    const around = {
      cluster,
      inside: new Inside(api, cluster),
      timeoutMs: flags.timeout * 1000,
      isConnected: flags.private ?? false,
    };
    const conditions = checkConditions(cluster);
    const endpoints = await Promise.all(
      endpointsOf(plan).flatMap((endpoint) => {
        const entryPoint = plan.entryPoints[endpoint.entryPoint];
        return entryPoint ? new Examination(around, endpoint, entryPoint).run() : [];
      }),
    );
    return {
      namespace: plan.namespace,
      cluster: plan.name,
      title: planTitle(plan),
      conditions,
      endpoints,
      cause: causeOf(conditions, endpoints),
    };
  });
}

function verdictOf({ cause, endpoints }: Diagnosis): string[] {
  if (cause)
    return [
      `Broken at ${cause.hop}${cause.service ? `, for ${cause.service}` : ''}: ${cause.detail}`,
      `Cure: ${cause.cure}`,
    ];
  const unprobed = endpoints.filter(({ checks }) => checks.at(-1)?.hop !== 'health').length;
  return [
    unprobed > 0
      ? `No fault found, but ${unprobed} of ${endpoints.length} endpoints could not be probed from here.`
      : 'Healthy.',
  ];
}

export function diagnosisAsText(diagnosis: Diagnosis): string {
  const { title, conditions, endpoints } = diagnosis;
  const rows = (checks: readonly Check[], indent: string): string[] =>
    table(
      checks.map(({ result, hop, detail }) => [
        result.padEnd('skipped'.length),
        hop.padEnd('load balancer'.length),
        detail,
      ]),
      indent,
    );
  const lines = [
    title,
    ...rows(conditions, '    '),
    ...endpoints.flatMap(({ service, address, checks }) => [
      `  ${service}  ${address ?? '(no address yet)'}`,
      ...rows(checks, '    '),
    ]),
    '',
    ...verdictOf(diagnosis),
  ];
  return `${lines.join('\n')}\n`;
}
