import { rmSync } from 'node:fs';
import { bundlePrograms } from '../../../scripts/bundle';
import { createAuthority, issueCertificate } from '../../../src/pki';
import { describeWithLab, Lab, LAB_TIMEOUT_MS, startLab } from '../../lab';
import { applyStack, installOperator, LabCluster } from '../../lab/hosted-clusters';

const NAME = 'patient';
const NAMESPACE = `clusters-${NAME}`;
const DOMAIN = 'doctor.example.com';
/** What one run may take: six probes in a row, each with the default limit of ten seconds. */
const BOUND_MS = 60_000;

jest.setTimeout(LAB_TIMEOUT_MS);

// One cluster goes through every state in turn, so the tests depend on their order.
describeWithLab('hsc doctor', () => {
  let lab: Lab;
  let cluster: LabCluster;
  let programs: string;

  async function hsc(...args: string[]) {
    const started = Date.now();
    const printed = await lab.shell(
      '"$@" && echo "exit 0" || echo "exit $?"',
      process.execPath,
      `${programs}/cli.mjs`,
      ...args,
    );
    expect(Date.now() - started).toBeLessThan(BOUND_MS);
    const [, out, code] = /^([^]*)exit (\d+)\n$/.exec(printed)!;
    return { out, code: Number(code) };
  }

  async function causeOf() {
    const { out, code } = await hsc('doctor', NAME, '--format', 'json');
    const { cause } = JSON.parse(out);
    expect(code).toBe(cause ? 1 : 0);
    return cause;
  }

  const readyBehind = (service: string) =>
    lab.kubectl([
      'get',
      'endpointslices',
      '-n',
      NAMESPACE,
      '-l',
      `kubernetes.io/service-name=${service}`,
      '-o',
      'jsonpath={.items[*].endpoints[?(@.conditions.ready==true)].targetRef.name}',
    ]);

  beforeAll(async () => {
    lab = await startLab();
    programs = lab.path('doctor-programs');
    await Promise.all([bundlePrograms(programs), installOperator(lab), lab.cloud.hold(NAMESPACE, 'router')]);
    // A small cluster would run only two of the four services.
    const sizing = { class: 'Medium' };
    cluster = await applyStack(lab, NAME, { sizing, publishing: { externalDnsDomain: DOMAIN, dnsOwner: 'User' } });
    await cluster.waitForConditions({ ValidConfiguration: 'True' });
  });

  afterAll(async () => {
    if (cluster) {
      await lab.request('DELETE', `/api/v1/namespaces/${NAMESPACE}`);
      await Promise.all([cluster.delete(), lab.dns.remove(`*.${DOMAIN}`)]);
    }
    if (programs) rmSync(programs, { recursive: true, force: true });
    await lab?.stop();
  });

  test('names a pending load balancer, not the conditions that follow from it', async () => {
    expect(await causeOf()).toMatchObject({
      hop: 'loadBalancer',
      detail: `the Service ${NAMESPACE}/router is pending: it has no address`,
      cure: expect.stringContaining('describe service router'),
    });
  });

  test('names a missing record, and where it must lead', async () => {
    await lab.cloud.release(NAMESPACE, 'router');
    const address = await lab.cloud.addressOf(NAMESPACE, 'router');
    expect(await causeOf()).toMatchObject({
      hop: 'dns',
      detail: `api-${NAME}.${DOMAIN} has no record`,
      cure: `create a record that points it at ${address}`,
    });
    await lab.dns.add(`*.${DOMAIN}`, address);
  });

  test('passes a healthy cluster, having probed all four services, and hsc status lists it', async () => {
    await cluster.waitUntilSettled();
    // The router learns of a Service, and kube-proxy of a pod, a moment after the cluster has settled.
    await cluster.waitFor('a healthy verdict', async () => !(await causeOf()));
    const { out, code } = await hsc('doctor', `clusters/${NAME}`);
    expect(out).not.toMatch(/skipped|not checked/);
    expect([code, out.match(/ok +health/g)?.length, out.endsWith('Healthy.\n')]).toEqual([0, 4, true]);
    expect((await hsc('status')).out).toMatch(
      /clusters +patient +BuiltIn +1\.\d+\.\d+ +None Public, HCP router +0\/0 +Available/,
    );
  });

  test('names a wrong certificate', async () => {
    // The operator would put the right one back at once.
    await cluster.patch({ pausedUntil: 'true' });
    await cluster.waitForConditions({ ReconciliationActive: 'False' });
    await lab.kubectl(['scale', 'deployment', 'control-plane-operator', '-n', NAMESPACE, '--replicas=0']);
    await cluster.waitFor(
      'the operator to stop',
      async () => (await cluster.pods('control-plane-operator')).length === 0,
    );
    const { cert, key } = await issueCertificate(await createAuthority('stranger'), {
      commonName: 'other',
      usages: ['server'],
      hosts: ['other.example.com'],
    });
    await lab.request('PATCH', `/api/v1/namespaces/${NAMESPACE}/secrets/ignition-server-serving`, {
      stringData: { 'tls.crt': cert, 'tls.key': key },
    });
    const before = await readyBehind('ignition-server');
    await lab.kubectl(['delete', 'pods', '-n', NAMESPACE, '-l', 'app=ignition-server', '--grace-period=1']);
    await cluster.waitFor(
      'a new Ignition server',
      async () => ![before, ''].includes(await readyBehind('ignition-server')),
    );
    let cause: any;
    await cluster.waitFor('a handshake', async () => /certificate/.test((cause = await causeOf())?.detail));
    expect(cause).toMatchObject({
      service: 'Ignition',
      hop: 'tls',
      detail: `the certificate is for other.example.com, not for ignition-${NAME}.${DOMAIN}`,
    });
  });

  test('names a stopped router', async () => {
    await lab.kubectl(['scale', 'deployment', 'router', '-n', NAMESPACE, '--replicas=0']);
    await cluster.waitFor('the router to stop', async () => (await readyBehind('router')) === '');
    expect(await causeOf()).toMatchObject({
      hop: 'router',
      detail: `no router pod is ready behind the Service ${NAMESPACE}/router`,
    });
  });
});
