import Ajv from 'ajv';
import { readFileSync } from 'node:fs';
import { editorSchema } from '../../../lib/api/json-schema';
import { componentImage } from '../../../lib/api/releases';
import { specTypeExports, typeDeclarations } from '../../../scripts/type-declarations';
import { clusterObject, platformBlock, poolObject } from '../../support/declarations';

test.each([
  ['types', typeDeclarations],
  ['spec-types', specTypeExports],
])('%s.generated.ts is current: if not, run `npm run generate`', (name, generate) => {
  const bare = (text: string) => text.replace(/[\s'|()]/g, '');
  expect(bare(readFileSync(require.resolve(`../../../lib/api/${name}.generated.ts`), 'utf8'))).toBe(bare(generate()));
});

test("the editors' schema knows each operator's fields", () => {
  const isValid = new Ajv({ strictTypes: false }).compile(editorSchema());
  const valid = [
    clusterObject('BuiltIn'),
    clusterObject('Upstream', { fips: true, sshKey: null }),
    poolObject('Upstream'),
    { kind: 'Secret' },
  ];
  const invalid = [
    clusterObject('BuiltIn', { fips: true }),
    clusterObject('Upstream', { release: undefined }),
    clusterObject('Upstream', { platform: platformBlock('GCP', { endpointAccess: 'Public' }) }),
    poolObject('BuiltIn', { replicas: -1 }),
  ];
  expect(valid.filter((object) => !isValid(object))).toEqual([]);
  expect(invalid.filter((object) => isValid(object))).toEqual([]);
});

test('an image comes from the override, or else from the closest mirror', () => {
  const imageContentSources = [
    { source: 'registry.k8s.io', mirrors: ['mirror.example.com/all'] },
    { source: 'registry.k8s.io/kube-proxy', mirrors: ['mirror.example.com/proxy'] },
    { source: 'registry.k8s.io/kube', mirrors: ['mirror.example.com/wrong'] },
  ];
  const spec = { imageContentSources, release: { version: '1.33.4', images: { etcd: 'registry.k8s.io/etcd:own' } } };
  expect((['kube-apiserver', 'kube-proxy', 'etcd'] as const).map((name) => componentImage(spec, name))).toEqual([
    'mirror.example.com/all/kube-apiserver:v1.33.4',
    'mirror.example.com/proxy:v1.33.4',
    'registry.k8s.io/etcd:own',
  ]);
});
