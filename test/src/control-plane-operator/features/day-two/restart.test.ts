import { etcdSpace } from '../../../../../src/control-plane-operator/features/day-two/etcd-space';
import { kms } from '../../../../../src/control-plane-operator/features/day-two/kms';
import { findCondition } from '../../../../../src/runtime';
import { InMemoryControlPlane } from '../../in-memory';

const SERVING = { available: true, updated: true, ready: true };

function withComponent(plane: InMemoryControlPlane, name: string, state = SERVING) {
  const cp = plane.describe();
  cp.components.set(name, state);
  return cp;
}

describe('a new operator that etcd turns away', () => {
  let stopped: AbortController;
  beforeEach(() => {
    jest.useFakeTimers();
    stopped = new AbortController();
  });
  afterEach(() => {
    stopped.abort();
    jest.useRealTimers();
  });

  function start(conditions: object[]) {
    const plane = new InMemoryControlPlane();
    plane.status.conditions = conditions;
    const status = jest.fn().mockRejectedValue(new Error('ECONNREFUSED'));
    const feature = etcdSpace(() => ({ status }) as any);
    const current = () => withComponent(plane, 'etcd');
    feature.start!({ signal: stopped.signal, current, onPass: (pass: any) => pass(), requeue() {} } as any);
    const after = async (ms: number) => {
      await jest.advanceTimersByTimeAsync(ms);
      return (await plane.reconcile(feature, 'EtcdHasSpace')).reason;
    };
    return { status, after };
  }
  const STORED = [{ type: 'EtcdHasSpace', status: 'True', reason: 'AsExpected', message: '' }];

  test('keeps the stored answer for the time between two checks, and no longer', async () => {
    const { status, after } = start(STORED);
    expect(await after(6000)).toBe('AsExpected');
    // Each of three members, twice.
    expect(status).toHaveBeenCalledTimes(6);
    expect(await after(25_000)).toBe('NoAnswer');
  });

  test('says so at once if nothing is stored', async () => {
    expect(await start([]).after(100)).toBe('NoAnswer');
  });
});

describe('a new operator that has not yet asked about the KMS', () => {
  const aws = { region: 'us-east-1', activeKey: { arn: 'arn:key' }, auth: { awsKms: 'arn:role' } };
  const spec = {
    issuerURL: 'https://issuer.example.com',
    secretEncryption: { type: 'kms', kms: { provider: 'AWS', image: 'example.com/kms', aws } },
  };

  async function pass(stored: object | undefined, apiServer = SERVING) {
    const plane = await new InMemoryControlPlane(spec).makeKeys();
    plane.status.conditions = stored && [{ type: 'KMSAvailable', ...stored }];
    const cp = withComponent(plane, 'kube-apiserver', apiServer);
    const failure = await (async () => kms().reconcile!(cp))().catch(({ message }) => message);
    return [findCondition<any>(cp, 'KMSAvailable').status, failure];
  }

  test('keeps the stored answer, and the failure that goes with it', async () => {
    expect(await pass({ status: 'True' })).toEqual(['True', undefined]);
    expect(await pass({ status: 'False', message: 'It is down.' })).toEqual(['False', 'It is down.']);
  });

  test('knows nothing if nothing is stored, or if no API server runs', async () => {
    expect(await pass(undefined)).toEqual(['Unknown', undefined]);
    expect(await pass({ status: 'True' }, { ...SERVING, available: false })).toEqual(['Unknown', undefined]);
  });
});
