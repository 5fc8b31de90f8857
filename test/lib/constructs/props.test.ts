import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '../../..');
const MANAGED = "azureAuthenticationConfig: { azureAuthenticationConfigType: 'ManagedIdentities' }";
const publishing = (service: string, type: string) => `publishing: { services: { ${service}: { type: '${type}' } } }`;

/** Each pair differs only in what is forbidden, so the first proves that the second fails for that reason. */
const PAIRS = [
  [
    `platform: { type: 'AWS' }, ${publishing('APIServer', 'LoadBalancer')}`,
    `platform: { type: 'AWS' }, ${publishing('APIServer', 'NodePort')}`,
  ],
  [
    `platform: { type: 'AWS' }, ${publishing('OAuthServer', 'Route')}`,
    `platform: { type: 'AWS' }, ${publishing('OAuthServer', 'LoadBalancer')}`,
  ],
  [
    `platform: { type: 'None' }, ${publishing('Konnectivity', 'LoadBalancer')}`,
    `platform: { type: 'None' }, ${publishing('Ignition', 'LoadBalancer')}`,
  ],
  [
    `platform: { type: 'GCP' }, ${publishing('APIServer', 'Route')}`,
    `platform: { type: 'GCP' }, ${publishing('APIServer', 'LoadBalancer')}`,
  ],
  [
    `platform: { type: 'Azure' }, ${publishing('APIServer', 'LoadBalancer')}`,
    `platform: { type: 'Azure', ${MANAGED} }, ${publishing('APIServer', 'LoadBalancer')}`,
  ],
  ["platform: { type: 'GCP', endpointAccess: 'Private' }", "platform: { type: 'GCP', endpointAccess: 'Public' }"],
  ["platform: { type: 'AWS', endpointAccess: 'Private' }", "platform: { type: 'KubeVirt', endpointAccess: 'Private' }"],
  ["platform: { type: 'Azure', topology: 'Private' }", "platform: { type: 'Azure', endpointAccess: 'Private' }"],
  [
    `platform: { type: 'Azure', ${MANAGED}, topology: 'PublicAndPrivate' }`,
    `platform: { type: 'Azure', ${MANAGED}, topology: 'Private' }`,
  ],
  [
    "platform: { type: 'Agent' }, publishing: { nodePortAddress: 'a' }",
    "platform: { type: 'AWS' }, publishing: { nodePortAddress: 'a' }",
  ],
  ["platform: { type: 'AWS' }", "platform: { type: 'AWS' }, endpointAccess: 'Private'"],
  [
    "platform: { type: 'Azure' }, nodePools: { a: { vmSize: 'x' } }",
    "platform: { type: 'AWS' }, nodePools: { a: { vmSize: 'x' } }",
  ],
];

test('forbidden combinations do not compile', () => {
  const header = [
    "import type { HostedClusterStackProps, IManagementCluster } from './lib';",
    'declare const management: IManagementCluster; declare function use(props: HostedClusterStackProps): void;',
  ];
  const cases = PAIRS.flat();
  const file = join(ROOT, 'cases.ts');
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node20,
    target: ts.ScriptTarget.ES2023,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) =>
    path === file ? [...header, ...cases.map((props) => `use({ management, ${props} });`)].join('\n') : readFile(path);
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file)!;
  const failing = program
    .getSemanticDiagnostics(source)
    .map(({ start }) => cases[source.getLineAndCharacterOfPosition(start!).line - header.length]);
  expect([...new Set(failing)]).toEqual(PAIRS.map(([, forbidden]) => forbidden));
});
