import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const deepImportsOnly = ['aws', 'azure-native', 'gcp', 'kubernetes'].map((sdk) => ({
  name: `@pulumi/${sdk}`,
  message: 'Import the one module you need: the root of an SDK doubles the time to type-check.',
}));

const programs = { regex: '^(\\.\\./)+src/', message: 'The library never imports the programs.' };
const pulumi = { regex: '^@pulumi/|/pulumi(/|$)', message: 'Only the Pulumi entry points may load Pulumi.' };
const constructs = { regex: '^(cdk8s|constructs)|/constructs(/|$)', message: 'This layer is pure data and functions.' };
const publishing = { regex: '/publishing(/|$)', message: 'This layer must not depend on the publishing plan.' };

const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { paths: deepImportsOnly, patterns }] },
});

export default tseslint.config(
  { ignores: ['dist', 'out', 'temp', '.lab', '.programs'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'max-depth': ['error', 4],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['**/*.{cjs,mjs}'], languageOptions: { globals: { process: 'readonly' } } },
  {
    files: ['lib/**/*.ts', 'src/**/*.ts', 'scripts/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      complexity: ['error', { max: 20, variant: 'modified' }],
      'max-lines': ['error', { max: 400, skipBlankLines: true, skipComments: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  { files: ['**/*.generated.ts'], rules: { 'max-lines': 'off' } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  forbid(['examples/**', 'test/**']),
  forbid(['src/**'], pulumi),
  forbid(['lib/**'], programs, pulumi),
  forbid(['lib/pulumi/**', 'lib/policy/**'], programs),
  forbid(['lib/publishing/**'], programs, pulumi, constructs),
  forbid(['lib/api/**', 'lib/reachability/**'], programs, pulumi, constructs, publishing),
);
