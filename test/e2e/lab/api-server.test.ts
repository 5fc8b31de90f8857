import { describeWithApiServer, startApiServer } from '../../support/api-server';

const widgets = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Cluster',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
};

describeWithApiServer('the bare API server', () => {
  test('serves CRDs, and holds service accounts to RBAC', async () => {
    const server = await startApiServer();
    try {
      await server.applyCrds([widgets]);
      const path = '/apis/example.com/v1/widgets';
      const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one' } };
      expect((await server.request('POST', path, widget)).status).toBe(201);

      await server.kubectl(['create', 'serviceaccount', 'nobody']);
      const token = (await server.kubectl(['create', 'token', 'nobody'])).trim();
      expect((await server.request('GET', path, undefined, { Authorization: `Bearer ${token}` })).status).toBe(403);
    } finally {
      await server.stop();
    }
  });

  test('says why it could not start', async () => {
    await expect(startApiServer({ flags: ['--no-such-flag'] })).rejects.toThrow('unknown flag: --no-such-flag');
  });
});
