jest.mock('zod', () => {
  throw new Error('A schema was imported: take constants from lib/api/defaults.ts or lib/api/names.ts.');
});

test('the operator that every cluster runs loads no schema', async () => {
  await expect(import('../../../src/control-plane-operator/operator')).resolves.toBeDefined();
  await expect(import('../../../src/control-plane-operator/features')).resolves.toBeDefined();
  await expect(import('../../../lib/api/hosted-cluster')).rejects.toThrow('A schema was imported');
});
