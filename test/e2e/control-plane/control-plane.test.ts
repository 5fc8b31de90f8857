import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, TLSSocket } from 'node:tls';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADDRESSES, describeWithLab, Lab, LAB_TIMEOUT_MS, startLab } from '../../lab';
import {
  applyCluster,
  applyStack,
  installOperator,
  LabCluster,
  OPERATOR_NAMESPACE,
  writesFor,
} from '../../lab/hosted-clusters';

const SHARED = 'hypershift-sharedingress';
const DOMAIN = 'control-plane.example.com';
const SHARED_DOMAIN = 'shared.example.com';
const onSharedIngress = {
  platform: { type: 'None' },
  publishing: { routeVia: 'SharedIngress', externalDnsDomain: SHARED_DOMAIN, dnsOwner: 'User' },
};

jest.setTimeout(LAB_TIMEOUT_MS);

describeWithLab('control planes', () => {
  let lab: Lab;
  const clusters: LabCluster[] = [];
  const keep = <T extends LabCluster>(cluster: T) => (clusters.push(cluster), cluster);

  beforeAll(async () => {
    lab = await startLab();
    await installOperator(lab, { sharedIngress: { replicas: 1 } });
    await lab.dns.add(`*.${SHARED_DOMAIN}`, await lab.cloud.addressOf(SHARED, 'shared-ingress'));
  }, LAB_TIMEOUT_MS);

  afterAll(async () => {
    await removeClusters();
    await lab?.request('DELETE', `/api/v1/namespaces/${SHARED}`);
    await lab?.stop();
  }, LAB_TIMEOUT_MS);

  /** The namespace first, as `kubectl delete -f` would. */
  async function remove(cluster: LabCluster) {
    await lab.request('DELETE', `/api/v1/namespaces/${cluster.namespace}`);
    await cluster.delete();
  }

  async function removeClusters() {
    await Promise.all(clusters.splice(0).map(remove));
  }

  /** The published kubeconfig, which verifies TLS, makes a Deployment, and the hosted controller manager its Pods. */
  async function expectWorking(cluster: LabCluster, name = 'web', ...flags: string[]) {
    await cluster.waitUntilAvailable();
    // A new name takes a moment to appear in DNS.
    await cluster.waitFor('the endpoint', () => cluster.kubectl([...flags, 'get', '--raw=/readyz']));
    await cluster.kubectl([...flags, 'create', 'deployment', name, '--image=example.com/web', '--replicas=2']);
    const pods = () => cluster.kubectl([...flags, 'get', 'pods', '-l', `app=${name}`, '-o', 'name']);
    await cluster.waitFor('two Pods', async () => (await pods()).trim().split('\n').length === 2);
    return (await cluster.fetchKubeconfig()).clusters[0].cluster;
  }

  const killOperator = () => lab.kubectl(['delete', 'pods', '-n', OPERATOR_NAMESPACE, '--all', '--wait=false']);

  describe('on a node port and on a load balancer', () => {
    let byHand: LabCluster, balanced: Awaited<ReturnType<typeof applyStack>>;

    beforeAll(async () => {
      await lab.cloud.hold('clusters-balanced', 'kube-apiserver');
      byHand = keep(await applyCluster(lab, 'by-hand'));
      const nodePort = { type: 'NodePort', address: ADDRESSES.node };
      const services = {
        APIServer: { type: 'LoadBalancer' },
        OAuthServer: nodePort,
        Konnectivity: nodePort,
        Ignition: nodePort,
      };
      balanced = keep(await applyStack(lab, 'balanced', { publishing: { services }, release: '1.33.4' }));
    }, LAB_TIMEOUT_MS);
    afterAll(removeClusters, LAB_TIMEOUT_MS);

    test('a synthesized cluster says that it waits for its load balancer, and then works through it', async () => {
      await balanced.waitFor('the reason', async () =>
        (await balanced.condition('Progressing')).message.includes('load balancer of the Service kube-apiserver'),
      );
      await killOperator();
      await lab.cloud.release('clusters-balanced', 'kube-apiserver');
      const { server } = await expectWorking(balanced);
      expect(server).toBe(`https://${await lab.cloud.addressOf('clusters-balanced', 'kube-apiserver')}:6443`);
      expect(await balanced.kubectl(['get', '--raw=/version'])).toContain('v1.33.4');
    });

    test('a small cluster with no Pod and no pool runs nothing that only those need', async () => {
      await byHand.waitUntilSettled();
      const running = (await byHand.pods()).flatMap(({ spec }) => spec.containers.map(({ name }: any) => name));
      expect(running.sort().join(' ')).toBe(
        'control-plane-operator etcd kube-apiserver kube-controller-manager oauth-server',
      );
    });

    test('a HostedCluster applied by hand works through a node port, and its first Pods meet a scheduler', async () => {
      expect((await expectWorking(byHand)).server).toMatch(new RegExp(`^https://${ADDRESSES.node}:3\\d{4}$`));
      const reasons = () => byHand.kubectl(['get', 'pods', '-o', 'jsonpath={..conditions[*].reason}']);
      await byHand.waitFor('the verdicts', async () => (await reasons()) === 'Unschedulable Unschedulable');
    });

    test("one cluster's credentials are refused by another", async () => {
      const [ours, theirs] = [await byHand.fetchKubeconfig(), await balanced.fetchKubeconfig()];
      const token = (await byHand.kubectl(['create', 'token', 'default'])).trim();
      const asking = (target: any, user: object) => {
        writeFileSync(
          lab.path('mixed.kubeconfig'),
          JSON.stringify({ ...target, users: [{ ...target.users[0], user }] }),
        );
        return lab.kubectl([`--kubeconfig=${lab.path('mixed.kubeconfig')}`, 'get', '--raw=/api']);
      };
      for (const user of [ours.users[0].user, { token }]) {
        await expect(asking(ours, user)).resolves.toContain('APIVersions');
        await expect(asking(theirs, user)).rejects.toThrow(/Unauthorized|must be logged in/);
      }
    });

    test('the guest learns nothing of the management cluster', async () => {
      const everything = await byHand.kubectl([
        'get',
        '-A',
        '-o',
        'json',
        'namespaces,endpoints,endpointslices,services,configmaps,leases,customresourcedefinitions',
      ]);
      expect(everything).toContain('172.20.0.1');
      expect(everything).not.toMatch(/10\.244\.\d|172\.30\.\d|clusters-by-hand|hostedcontrolplane/i);
    });

    test('Secrets are encrypted in etcd, which takes no client without a certificate, and writes are audited', async () => {
      await byHand.kubectl(['create', 'secret', 'generic', 'precious', '--from-literal=key=plain-to-see']);
      const tls = '/etc/hsc/secrets/etcd-member';
      const etcdctl = (...flags: string[]) =>
        lab.kubectl([
          'exec',
          '-n',
          byHand.namespace,
          'etcd-0',
          '--',
          'etcdctl',
          '--endpoints=https://127.0.0.1:2379',
          `--cacert=${tls}/ca.crt`,
          ...flags,
          'get',
          '/registry/secrets/default/precious',
        ]);
      const stored = await etcdctl(`--cert=${tls}/tls.crt`, `--key=${tls}/tls.key`);
      expect(stored).toContain('k8s:enc:secretbox:v1:');
      expect(stored).not.toContain('plain-to-see');
      await expect(etcdctl('--command-timeout=1s')).rejects.toThrow('deadline exceeded');
      const log = await lab.kubectl(['logs', '-n', byHand.namespace, 'deploy/kube-apiserver', '-c', 'kube-apiserver']);
      expect(log).toMatch(/"verb":"create","user":\{"username":"system:admin".*"name":"precious"/);
    });

    test('a settled cluster causes no writes, apart from its lease, also when the operators restart', async () => {
      await Promise.all([byHand.waitUntilSettled(), balanced.waitUntilSettled()]);
      const operator = ['-n', balanced.namespace, '-l', 'app=control-plane-operator'];
      for (const cluster of [byHand, balanced])
        await cluster.waitForConditions({ EtcdHasSpace: 'True', NetworkPoliciesEnforced: 'True' });
      const writes = () => writesFor(lab, byHand, balanced);
      const before = writes();
      expect(before.length).toBeGreaterThan(50);
      await Promise.all([
        lab.kubectl(['delete', 'pods', ...operator]),
        lab.kubectl(['delete', 'pods', '-n', OPERATOR_NAMESPACE, '-l', 'app=hypershift-operator']),
      ]);
      for (const pods of [operator, ['-n', OPERATOR_NAMESPACE, '-l', 'app=hypershift-operator']]) {
        await balanced.waitFor('a new leader', async () =>
          (await lab.kubectl(['logs', '--tail=-1', ...pods])).includes('"leading"'),
        );
      }
      await sleep(8000);
      expect(writes().slice(before.length)).toEqual([]);
    });

    test('data survives the deletion of every control plane pod', async () => {
      const before = (await byHand.pods()).map(({ metadata }) => metadata.uid);
      await lab.kubectl(['delete', 'pods', '-n', byHand.namespace, '--all']);
      const read = () => byHand.kubectl(['get', 'secret', 'precious', '-o', 'jsonpath={.data.key}']);
      await byHand.waitFor('the API', read);
      expect(atob(await read())).toBe('plain-to-see');
      expect((await byHand.pods()).filter(({ metadata }) => before.includes(metadata.uid))).toEqual([]);
    });

    test('deletion leaves nothing, although the operator is stopped in the middle', async () => {
      const deleted = Promise.all([byHand.delete(), balanced.delete()]);
      await balanced.waitFor(
        'the deletion to begin',
        async () => (await balanced.condition('Progressing')).reason === 'Deleting',
      );
      await killOperator();
      await deleted;
      const list = async (...what: string[]) =>
        (await lab.kubectl(['get', '-o', 'name', ...what])).split('\n').filter(Boolean);
      expect(await list('namespaces')).not.toContain('namespace/clusters-by-hand');
      expect((await list('secrets', '-n', 'clusters')).filter((name) => /by-hand|balanced/.test(name))).toEqual([]);
      // The stack's own namespace and edge remain, with what Kubernetes puts into every namespace.
      const kinds =
        'all,secrets,configmaps,persistentvolumeclaims,serviceaccounts,roles,rolebindings,leases,hostedcontrolplanes';
      const services = balanced.manifests
        .filter(({ kind }) => kind === 'Service')
        .map(({ metadata }) => `service/${metadata.name}`);
      expect((await list(kinds, '-n', balanced.namespace)).sort()).toEqual([
        'configmap/kube-root-ca.crt',
        ...services.sort(),
        'serviceaccount/default',
      ]);
      const claims = () => lab.kubectl(['get', 'persistentvolumes', '-o', 'jsonpath={..claimRef.namespace}']);
      await lab.waitFor('the volumes to go', async () => !/by-hand|balanced/.test(await claims()), 120_000);
    });
  });

  describe('behind routers', () => {
    let routed: LabCluster, first: LabCluster, open: TLSSocket;
    const sharedPod = async () =>
      (await lab.request('GET', `/api/v1/namespaces/${SHARED}/pods`)).body.items.map(({ metadata, status }: any) => [
        metadata.uid,
        status.containerStatuses.map(({ restartCount }: any) => restartCount),
      ]);

    beforeAll(async () => {
      const platform = { type: 'AWS', region: 'us-east-1', endpointAccess: 'PublicAndPrivate' };
      routed = keep(await applyStack(lab, 'routed', { platform, publishing: { externalDnsDomain: DOMAIN } }));
      first = keep(await applyStack(lab, 'first', onSharedIngress));
    }, LAB_TIMEOUT_MS);
    afterAll(() => void open?.destroy());

    test("an HcpRouter's public and private listeners both work, and the public one refuses the private name", async () => {
      expect((await expectWorking(routed)).server).toBe(`https://api-routed.${DOMAIN}`);
      const privateName = 'api.routed.hypershift.local';
      const via = async (service: string) => [
        `--server=https://${await lab.cloud.addressOf(routed.namespace, service)}`,
        `--tls-server-name=${privateName}`,
      ];
      await expectWorking(routed, 'private', ...(await via('private-router')));
      await expect(routed.kubectl([...(await via('router')), 'get', '--raw=/readyz'])).rejects.toThrow(/EOF|reset/);
      await remove(routed);
    });

    test('a second stack joins the shared ingress while a connection to the first stays open', async () => {
      const trusted = (await expectWorking(first))['certificate-authority-data'];
      const [servername, pod] = [`api-first.${SHARED_DOMAIN}`, await sharedPod()];
      const { 'tls.crt': cert, 'tls.key': key } = await first.secret('admin-kubeconfig');
      open = connect({ socket: await lab.dial(servername, 443), servername, ca: atob(trusted), cert, key });
      await once(open, 'secureConnect');
      let watched = '';
      open
        .on('data', (data) => (watched += data))
        .write(`GET /api/v1/namespaces?watch=true&resourceVersion=0 HTTP/1.1\r\nHost: ${servername}\r\n\r\n`);
      await first.waitFor('the watch to begin', () => watched.includes('kube-system'), 60_000);

      const second = keep(await applyStack(lab, 'second', onSharedIngress));
      expect((await expectWorking(second)).server).toBe(`https://api-second.${SHARED_DOMAIN}`);
      await remove(second);
      await first.kubectl(['create', 'namespace', 'seen-over-the-old-connection']);
      await first.waitFor('the watch', () => watched.includes('seen-over-the-old-connection'), 60_000);
      expect(await sharedPod()).toEqual(pod);
    });

    test('a hostname that is held is refused with a condition, and the holder keeps serving, also from a new pod', async () => {
      const services = { APIServer: { type: 'Route', hostname: `API-first.${SHARED_DOMAIN}` } };
      const rival = keep(
        await applyStack(lab, 'rival', { ...onSharedIngress, publishing: { ...onSharedIngress.publishing, services } }),
      );
      await rival.waitFor(
        'the refusal',
        async () => (await rival.condition('SharedIngressAdmitted')).reason === 'HostnameTaken',
      );
      expect(await rival.condition('Available')).toMatchObject({ status: 'False', reason: 'HostnameTaken' });
      await lab.kubectl(['rollout', 'restart', '-n', SHARED, 'deploy/shared-ingress']);
      await lab.kubectl(['rollout', 'status', '-n', SHARED, 'deploy/shared-ingress']);
      expect(await first.kubectl(['get', 'deployments', '-o', 'name'])).toBe('deployment.apps/web\n');
    });
  });
});
