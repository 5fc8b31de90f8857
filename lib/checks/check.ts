import { valueProblems } from '../api/check-shape';
import { KINDS } from '../api/kinds';
import { publishing as publishingSchema } from '../api/services';
import { SERVICE_NAMES } from '../api/names';
import type { HostedClusterObject, NodePoolObject, ServiceEntry } from '../api/types.generated';
import { modeOf } from '../publishing/mode';
import { planFor } from '../publishing/plan';
import type { PublishingPlan } from '../publishing/plan-types';
import { isObject, type JsonObject, valueAt, withoutNulls } from '../util/json';
import { isError, type Problem } from '../util/problems';
import type { Declaration } from './declaration';
import { completeCluster, completePool } from './defaults';
import type { Fleet } from './fleet';
import { checkFieldNames, parse, type Parsed } from './parse';
import { acknowledgedCodes, Report } from './report';
import { ALL_CLUSTER_RULES, ALL_POOL_RULES } from './rules';
import { PLAN_INPUTS, type Rule } from './rules/rule';
import { requireRelease } from './upstream-defaults';

/** A valid result has warnings at most. An invalid one keeps what could be worked out, but only for further checks. */
export type Check<Result> = { readonly problems: readonly Problem[] } & (
  ({ readonly valid: true } & Result) | ({ readonly valid: false } & Partial<Result>)
);

export type ClusterCheck = Check<{
  readonly cluster: HostedClusterObject;
  readonly plan: PublishingPlan;
  readonly adopted: boolean;
}>;
export type PoolCheck = Check<{ readonly pool: NodePoolObject }>;

function resultOf<Result extends object>({ problems }: Report, result?: Result): Check<Result> {
  if (result && !problems.some(isError)) return { problems, valid: true, ...result };
  const partial: Partial<Result> = result ?? {};
  return { problems, valid: false, ...partial };
}

function runRules<Subject>(
  rules: readonly (Rule<Subject> & { readonly reads: readonly string[] })[],
  subject: Subject,
  skippedSections: readonly string[],
  report: Report,
): void {
  for (const rule of rules.filter(({ reads }) => !reads.some((section) => skippedSections.includes(section)))) {
    for (const problem of rule.check(subject)) report.add(rule.code, problem);
  }
}

/** Adds the management cluster's publishing settings and, unless the object is adopted, the defaults. */
function withDefaults(object: HostedClusterObject, adopted: boolean, declaration: Declaration): HostedClusterObject {
  const [own, shared] = [object.spec.publishing, declaration.management?.publishing];
  const addresses = own?.addresses && { addresses: { ...shared?.addresses, ...own.addresses } };
  // The upstream plan shows what a router without the selector serves, so the selector is never assumed there.
  const isAssumed = declaration.operator === 'Upstream' && declaration.management?.assumesPrivateRoutesExcluded;
  const ingress = isAssumed &&
    shared?.managementIngress && { managementIngress: { domain: shared.managementIngress.domain } };
  const publishing = { ...shared, ...ingress, ...own, ...addresses };
  const cluster = {
    ...object,
    spec: { ...object.spec, platform: object.spec.platform ?? { type: 'None' }, publishing },
  };
  return adopted ? cluster : completeCluster(cluster, declaration.operator, declaration.form === 'props');
}

/** Checks the field names, and holds derived values such as hostnames to the same formats as written ones. */
function checkFields(
  { value, adopted, malformed }: Parsed<HostedClusterObject>,
  cluster: HostedClusterObject | undefined,
  { operator }: Declaration,
  report: Report,
): void {
  const { schema } = KINDS.HostedCluster;
  if (cluster && Object.keys(malformed).length === 0)
    for (const problem of valueProblems(schema, cluster)) report.add(problem.code, problem);
  const whole: JsonObject =
    cluster && !adopted ? { ...cluster, spec: { ...withoutNulls(cluster.spec), ...malformed } } : value;
  if (operator === 'BuiltIn' || adopted || !isObject(whole.spec))
    return checkFieldNames(schema, whole, operator, report);
  const { publishing, ...spec } = whole.spec;
  checkFieldNames(schema, { ...whole, spec }, operator, report);
  checkFieldNames(publishingSchema, publishing, 'BuiltIn', report, ['spec', 'publishing']);
}

/** The object to apply. */
function toManifest(cluster: HostedClusterObject, { operator, form }: Declaration): HostedClusterObject {
  const { publishing, services } = cluster.spec;
  const rank = ({ service }: ServiceEntry): number => SERVICE_NAMES.findIndex((name) => name === service);
  const spec = {
    ...cluster.spec,
    // These shape an upstream cluster's defaults and plan, but its API has no field for them.
    publishing: operator === 'BuiltIn' ? publishing : undefined,
    // The list cannot change on a running cluster, so it must not depend on the order of the props.
    services: form === 'props' ? services?.toSorted((a, b) => rank(a) - rank(b)) : services,
  };
  return withoutNulls({ ...cluster, spec });
}

/** Checks a HostedCluster, fills in its defaults and plans it. With a fleet, it also claims its names there. */
export function checkCluster(declaration: Declaration, fleet?: Fleet): ClusterCheck {
  const { operator, management = {} } = declaration;
  const report = new Report(declaration);
  const parsed = parse<HostedClusterObject>(KINDS.HostedCluster.schema, declaration, report);
  const { object, adopted, malformed } = parsed;
  const needsRelease = object && operator === 'Upstream' && !('release' in malformed);
  const released = needsRelease ? { ...object, spec: requireRelease(object.spec, report) } : object;
  const cluster = released && withDefaults(released, adopted, declaration);
  checkFields(parsed, cluster, declaration, report);
  if (!object || !cluster) return resultOf(report);

  const mode = modeOf(cluster, operator);
  const plan = planFor(mode);
  const isPlannable = !PLAN_INPUTS.some((section) => section in malformed);
  // Every rule about the plan reads `publishing`. None runs while the plan may not be what the author meant.
  const planIsUnsure = report.problems.some(({ code }) => code === 'stray-access-field') || (!adopted && !isPlannable);
  const skipped = [...Object.keys(malformed), ...(planIsUnsure ? ['publishing'] : [])];
  const source = { written: object.spec, isFromProps: declaration.form === 'props', adopted };
  const { annotations } = cluster.metadata;
  const mayBeRunning = adopted || valueAt(declaration.value, ['metadata', 'uid']) !== undefined;
  runRules(ALL_CLUSTER_RULES, { ...mode, plan, management, mayBeRunning, annotations, ...source }, skipped, report);
  fleet?.claimCluster(mode, isPlannable ? plan : undefined, report);
  return resultOf(
    report,
    'platform' in malformed ? undefined : { cluster: toManifest(cluster, declaration), plan, adopted },
  );
}

/** Checks a NodePool, by itself and against its checked cluster, and fills in its defaults. */
export function checkPool(
  declaration: Declaration,
  cluster: HostedClusterObject | undefined,
  fleet?: Fleet,
): PoolCheck {
  const { operator, management: { operatorEnv } = {} } = declaration;
  const report = new Report(declaration, acknowledgedCodes(cluster));
  const { value, object, adopted, malformed } = parse<NodePoolObject>(KINDS.NodePool.schema, declaration, report);
  const skipped = Object.keys(malformed);
  const getsDefaults = object && cluster && !adopted && skipped.length === 0;
  const pool = getsDefaults ? withoutNulls(completePool(object, cluster.spec, operator)) : object;
  checkFieldNames(KINDS.NodePool.schema, getsDefaults ? pool : value, operator, report);
  if (!pool) return resultOf(report);

  const ofCluster = { cluster: cluster?.spec, clusterAnnotations: cluster?.metadata.annotations };
  runRules(ALL_POOL_RULES, { ...pool.metadata, operator, spec: pool.spec, operatorEnv, ...ofCluster }, skipped, report);
  fleet?.claimPool(pool, report);
  return resultOf(report, { pool });
}
