import ts from 'typescript';
import { scratchFolder } from '../support/hsc';
import { typeErrorsByPath } from '../support/type-check';
import { asModule } from './contexts';
import { parsePage, type Sample, samplesIn } from './pages';

const scratch = scratchFolder();
const samples = samplesIn('ts');

const faulty = (fence: string, code: string) => parsePage(code, `\`\`\`${fence}\n${code}\n\`\`\``).samples[0];

const UNCOMPILABLE = [
  [faulty('ts', "new HostedClusterStack(app, 'prod', {});"), "Cannot find name 'HostedClusterStack'"],
  [faulty('ts in=cluster-props', 'hibernated: true,'), "'hibernated' does not exist"],
  [faulty('ts in=aws', 'prod.kubeConfig;'), "'kubeConfig' does not exist"],
] as const;

describe('compiling', () => {
  let errors: ReturnType<typeof typeErrorsByPath>;
  const errorsOf = (sample: Sample) => errors.get(asModule(sample).path);

  beforeAll(() => {
    const modules = [...samples, ...UNCOMPILABLE.map(([sample]) => sample)].map(asModule);
    errors = typeErrorsByPath(new Map(modules.map(({ path, text }) => [path, text])));
  });

  test.each(samples)('$place compiles', (sample) => expect(errorsOf(sample)).toEqual([]));

  test.each(UNCOMPILABLE)('a faulty sample is caught: %#', (sample, message) => {
    expect(errorsOf(sample)?.[0].message).toContain(message);
  });
});

describe('running', () => {
  const needsOnlyCdk8s = (sample: Sample) => {
    const { importedFiles } = ts.preProcessFile(asModule(sample).text);
    return importedFiles.every(({ fileName }) => ['cdk8s', 'constructs', 'hypershift-constructs'].includes(fileName));
  };

  function run(sample: Sample) {
    const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
    const { outputText } = ts.transpileModule(asModule(sample).text, { compilerOptions });
    new Function('require', 'exports', outputText)(require, {});
  }

  beforeAll(() => {
    jest.replaceProperty(process, 'env', { ...process.env, CDK8S_OUTDIR: scratch.path });
  });
  afterAll(() => jest.restoreAllMocks());

  test.each(samples.filter(needsOnlyCdk8s))("$place passes the constructs' own checks", (sample) => {
    expect(() => run(sample)).not.toThrow();
  });

  test('a sample that compiles but is refused is caught', () => {
    expect(() => run(faulty('ts in=cluster-props', "release: 'newest',"))).toThrow(/release/);
  });
});
