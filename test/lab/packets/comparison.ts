// Holds `hsc verify` to real packets. Services, routers and policies are the real ones; agents answer for the servers.
import fc from 'fast-check';
import { BACKENDS } from '../../../lib/api/backends';
import { SERVICE_NAMES } from '../../../lib/api/names';
import { modeOf } from '../../../lib/publishing/mode';
import { endpointsOf, planFor } from '../../../lib/publishing/plan';
import type { Endpoint, PublishingPlan } from '../../../lib/publishing/plan-types';
import { labelOf, manifestResource } from '../../../lib/reachability/resources';
import { verify } from '../../../lib/reachability/verify';
import { MODES } from '../../../scripts/modes-page/modes';
import { Mutant, mutantsOf } from '../../lib/reachability/mutants';
import { scratchFolder, synth } from '../../support/hsc';
import { ADDRESSES } from '../addresses';
import { CLUSTERS_NAMESPACE, installOperator, LabCluster } from '../hosted-clusters';
import type { Lab } from '../lab';
import { imitateOpenShift } from '../openshift';
import { Agent, Attempt, OutsideAgent, startAgentPod, startOutsideAgent, STRANGER, UNSCHEDULED } from '.';

const TENANT = 'another-tenant';
const ROUTERS = 'openshift-ingress';

/** Swift needs Azure's own network plugin. */
export const LAB_MODES = MODES.map(({ id }) => id).filter((id) => id !== 'azure-managed');

/** `VIEWPOINT SERVICE` for each connection that arrives, and the leaks that are no service's path. */
type Arrivals = string[];

/** Nothing if verify declines to say, which fails the output anyway. */
function predicted(objects: any[]): Arrivals | undefined {
  const { clusters, findings } = verify(objects.map((object) => manifestResource(object)));
  const has = (code: string) => findings.some((finding) => finding.code === code);
  if (has('not-understood')) return undefined;
  // A private link or a DNS record is never in manifests, which leaves a path unknown although its other hops work.
  const arrivals = clusters[0].traces.filter(({ outcome }) => outcome !== 'closed' && outcome !== 'broken');
  return [
    ...arrivals.map(({ from, service }) => `${from} ${service}`),
    ...['exposed', 'allow-list-not-enforced'].filter(has),
  ].sort();
}

/** The server names that a router's configuration knows, which a mutant may have changed. */
const namesIn = (objects: any[]) => [...JSON.stringify(objects).matchAll(/-m str ([\w.-]+)/g)].map(([, name]) => name);

export class Comparison {
  private round = 0;

  private constructor(
    private readonly lab: Lab,
    private readonly outside: OutsideAgent,
    private readonly tenant: Agent,
    private readonly file: ReturnType<typeof scratchFolder>['file'],
  ) {}

  static async start(lab: Lab, file: ReturnType<typeof scratchFolder>['file']) {
    await installOperator(lab);
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: TENANT } });
    const answers = { 7000: '7000', 7001: '7001' };
    const [outside, tenant] = await Promise.all([
      startOutsideAgent(lab),
      startAgentPod(lab, TENANT, 'client'),
      startAgentPod(lab, TENANT, 'canary', { labels: { app: 'canary' }, answers }),
    ]);
    return new Comparison(lab, outside, tenant, file);
  }

  stop() {
    this.outside.stop();
    return this.lab.kubectl(['delete', 'namespace', TENANT]);
  }

  /** Applies a mode and then each of some seeded mutants of it. Returns how many it compared, and the disagreements. */
  async run(id: string, { mutants = 0, allowList = false, seed = 1 } = {}) {
    const { lab } = this;
    const name = id.replace('selfmanaged-', '').replace('publicandprivate', 'both') + (allowList ? '-listed' : '');
    const objects = await this.synthesize(id, name, allowList);
    const hostedCluster = objects.find(({ kind }) => kind === 'HostedCluster');
    const plan = planFor(modeOf(hostedCluster, 'BuiltIn'));
    const { domain } = hostedCluster.spec.publishing.managementIngress ?? {};
    const routeSelector = {
      matchExpressions: [{ key: 'hypershift.openshift.io/hosted-control-plane', operator: 'DoesNotExist' }],
    };
    if (domain) await imitateOpenShift(lab, { domain, routeSelector });
    const disagreements: string[] = [];
    let compared = 0;
    try {
      await lab.apply(...objects);
      await this.startServers(plan.controlPlaneNamespace);
      disagreements.push(...(await this.compare(id, objects, plan)));
      for (const { index, change, kind } of this.mutants(objects, seed)) {
        if (compared === mutants) break;
        const changed = structuredClone(objects[index]);
        change?.(changed);
        const output = objects.toSpliced(index, 1, ...(change ? [changed] : []));
        if (!predicted(output)) continue;
        await this.put(changed, !change);
        const how = change ? String(change).replace(/\s+/g, ' ') : 'removal';
        disagreements.push(
          ...(await this.compare(`${id}, ${kind} of ${labelOf(manifestResource(changed))} by ${how}`, output, plan)),
        );
        await this.put(objects[index], false);
        compared++;
      }
    } finally {
      await new LabCluster(lab, name).delete();
      const others = objects.filter(({ kind }) => kind !== 'HostedCluster');
      await lab.kubectl(['delete', '--ignore-not-found', '--wait=false', '-f', '-'], {
        input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items: others }),
      });
      if (domain) await lab.kubectl(['delete', 'ingresscontroller', 'default', '-n', 'openshift-ingress-operator']);
    }
    process.stderr.write(`${id}: ${compared} mutants, ${disagreements.length} disagreements\n`);
    return { compared, disagreements };
  }

  private async synthesize(id: string, name: string, allowList: boolean) {
    const spec: any = structuredClone(MODES.find((mode) => mode.id === id)!.spec);
    if (spec.publishing?.nodePortAddress) spec.publishing.nodePortAddress = ADDRESSES.node;
    if (allowList) spec.networking = { apiServer: { allowedCIDRBlocks: [`${ADDRESSES.gateway}/32`] } };
    Object.assign(spec, UNSCHEDULED, { controllerAvailabilityPolicy: 'SingleReplica', deletionProtection: false });
    const metadata = { name, namespace: CLUSTERS_NAMESPACE };
    const objects = await synth(
      this.file({ apiVersion: 'hypershift-constructs.dev/v1beta1', kind: 'HostedCluster', metadata, spec }),
    );
    for (const { kind, spec: own } of objects) if (kind === 'Deployment') delete own.template.spec.nodeSelector;
    return objects;
  }

  private startServers(namespace: string) {
    const pods: Record<string, Record<number, string>> = {};
    for (const [service, { podLabels, containerPort }] of Object.entries(BACKENDS))
      pods[podLabels.app] = { ...pods[podLabels.app], [containerPort]: service };
    return Promise.all(
      Object.entries(pods).map(([app, answers]) =>
        startAgentPod(this.lab, namespace, app, { labels: { app }, answers }),
      ),
    );
  }

  /** Those whose effect the lab's real programs decide, and not its stand-ins for DNS and OpenShift. */
  private mutants(objects: any[], seed: number): Mutant[] {
    const ports = fc.sample(fc.noBias(fc.integer({ min: 10_000, max: 29_999 })), { seed, numRuns: 500 });
    const dice = { port: () => ports.pop()!, word: () => `z${ports.pop()}` };
    const all = mutantsOf(
      objects.map((object) => manifestResource(object)),
      dice,
    ).filter(
      ({ index, stage }) => stage !== 'dns' && ['Service', 'NetworkPolicy', 'ConfigMap'].includes(objects[index].kind),
    );
    // A mutant draws its numbers when it is applied, so the order is drawn apart from them.
    const order = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: all.length });
    return all
      .map((mutant, index) => ({ mutant, at: order[index] }))
      .sort((a, b) => a.at - b.at)
      .map(({ mutant }) => mutant);
  }

  private async put(object: any, isRemoved: boolean) {
    const { lab } = this;
    if (isRemoved) await lab.kubectl(['delete', '-f', '-'], { input: JSON.stringify(object) });
    else await lab.apply(object);
    if (object.kind !== 'ConfigMap') return;
    const routers = ['-n', object.metadata.namespace, '-l', 'app=private-router'];
    await lab.kubectl(['delete', 'pods', ...routers, '--grace-period=1']);
    await lab.waitFor('the new router', () => lab.kubectl(['wait', 'pods', ...routers, '--for=condition=Ready']));
  }

  /** kube-proxy and kube-router each take in all changes at once, so what came before this one is in force after it. */
  private async settle() {
    const port = 7000 + (this.round++ % 2);
    const [metadata, canary] = [{ name: 'canary', namespace: TENANT }, { app: 'canary' }];
    await this.lab.apply(
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { selector: canary, ports: [{ port: 443, targetPort: port }] },
      },
      {
        apiVersion: 'networking.k8s.io/v1',
        kind: 'NetworkPolicy',
        metadata,
        spec: { podSelector: { matchLabels: canary }, ingress: [{ ports: [{ port }] }] },
      },
    );
    const [{ spec }] = await this.list(TENANT, 'services');
    await this.lab.waitFor(
      'the canary',
      async () => (await this.tenant.dial([{ host: spec.clusterIP, port: 443 }]))[0] === String(port),
    );
  }

  private async compare(what: string, objects: any[], plan: PublishingPlan) {
    const wanted = predicted(objects) ?? ['not understood'];
    await this.settle();
    let seen: Arrivals = [];
    // Pods turn ready, and routers look their Services up again, a little later.
    for (
      const deadline = Date.now() + 30_000;
      Date.now() < deadline;
      await new Promise((resolve) => setTimeout(resolve, 1000))
    ) {
      seen = await this.observe(plan, namesIn(objects));
      if (String(seen) === String(wanted)) return [];
    }
    const only = (these: Arrivals, those: Arrivals) => these.filter((each) => !those.includes(each)).join(', ');
    const disagreement = `${what}: only verify says [${only(wanted, seen)}], only packets say [${only(seen, wanted)}]`;
    process.stderr.write(`${disagreement}\n`);
    return [disagreement];
  }

  private async list(namespace: string, plural: string): Promise<any[]> {
    return (await this.lab.request('GET', `/api/v1/namespaces/${namespace}/${plural}`)).body.items;
  }

  private async observe(plan: PublishingPlan, routed: string[]): Promise<Arrivals> {
    const namespaces = [plan.controlPlaneNamespace, ROUTERS];
    const [services, pods] = await Promise.all(
      ['services', 'pods'].map(async (plural) =>
        (await Promise.all(namespaces.map((each) => this.list(each, plural)))).flat(),
      ),
    );
    const addressOf = (service: any) => service?.status.loadBalancer?.ingress?.[0]?.ip;
    const isPublic = (host: string) => !host.startsWith(ADDRESSES.internalLoadBalancers.replace('0/24', ''));
    const hosts = endpointsOf(plan).flatMap(({ host }) => (host && host !== ADDRESSES.node ? host : []));
    const withEveryName = (host: string, port: number) =>
      [undefined, ...new Set([...hosts, ...routed])].map((name) => ({ host, port, name }));

    /** A private link leads to an internal load balancer, and DNS to the entry point that the plan names. */
    const promised = ({ entryPoint, service, host, port, visibility }: Endpoint): Attempt | undefined => {
      const { serviceName = entryPoint === 'nodePort' ? BACKENDS[service].serviceName : 'router-default' } =
        plan.entryPoints[entryPoint]!.loadBalancer ?? {};
      const live = services.find(({ metadata }) => metadata.name === serviceName);
      const nodePort = live?.spec.ports.find((entry: any) => entry.port === BACKENDS[service].port)?.nodePort;
      if (entryPoint === 'nodePort') return nodePort && { host: ADDRESSES.node, port: nodePort };
      const address = addressOf(live);
      return address && isPublic(address) === (visibility === 'Public')
        ? { host: address, port: port!, name: host }
        : undefined;
    };
    const users = plan.access === 'Private' ? 'connectedNetwork' : 'internet';
    const seen = new Set<string>();
    for (const service of SERVICE_NAMES) {
      const { externalUser, dataPlane } = plan.services[service]!;
      for (const [from, endpoint] of [
        [users, externalUser],
        ['guestNetwork', dataPlane],
      ] as const) {
        const attempt = endpoint && promised(endpoint);
        if (attempt && (await this.outside.dial([attempt]))[0] === service) seen.add(`${from} ${service}`);
      }
    }

    const waysIn = services.flatMap(
      (service) =>
        service.spec.ports?.flatMap(({ port, nodePort }: any) => {
          if (service.spec.type === 'NodePort') return withEveryName(ADDRESSES.node, nodePort);
          return addressOf(service) && isPublic(addressOf(service)) ? withEveryName(addressOf(service), port) : [];
        }) ?? [],
    );
    const answers = await this.outside.dial(waysIn);
    const isForEveryone = (service: string) => plan.services[service]?.externalUser?.visibility === 'Public';
    for (const [index, service] of answers.entries()) {
      if (!service) continue;
      const { host, port, name } = waysIn[index];
      const isByName = !answers[waysIn.findIndex((each) => each.host === host && each.port === port)];
      if (!isForEveryone(service)) seen.add(`internet ${service}`);
      if (!isForEveryone(service) || (isByName && name.endsWith('.local'))) seen.add('exposed');
    }
    if (plan.allowedCIDRBlocks.length > 0) {
      const strangers = await this.outside.dial(waysIn.map((attempt) => ({ ...attempt, from: STRANGER })));
      if (strangers.some((service) => service && isForEveryone(service))) seen.add('allow-list-not-enforced');
    }

    const inside = pods
      .filter(({ status, metadata }) => status.podIP && metadata.labels?.[SHARD_LABEL] !== 'default')
      .flatMap(({ status }) =>
        [443, 6443, 8091, 8443, 8444, 9090].flatMap((port) => withEveryName(status.podIP, port)),
      );
    for (const service of await this.tenant.dial(inside)) if (service) seen.add(`otherTenant ${service}`);
    return [...seen].sort();
  }
}

/** OpenShift's default router serves every namespace, as it does the internet. */
const SHARD_LABEL = 'ingresscontroller.operator.openshift.io/deployment-ingresscontroller';
