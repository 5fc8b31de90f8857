import { build, type Plugin } from 'esbuild';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';

const root = resolve(__dirname, '..');

/** An `import` of Node's own module loads all that its getters would, such as an HTTP client in WebAssembly. */
const requireBuiltins: Plugin = {
  name: 'require-builtins',
  setup(bundler) {
    const namespace = 'builtin';
    bundler.onResolve({ filter: /^[\w:/]+$/, namespace: 'file' }, ({ path, kind }) =>
      isBuiltin(path) && kind === 'import-statement' ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: `module.exports = require('${path}');` }));
  },
};

/** Bundles each `src/NAME/main.ts` into `OUTDIR/NAME.mjs`. Code that programs share goes into chunks beside them. */
export async function bundlePrograms(outdir: string = join(root, 'dist/programs')): Promise<void> {
  const programs = readdirSync(join(root, 'src'))
    .map((name) => ({ in: join(root, 'src', name, 'main.ts'), out: name }))
    .filter((program) => existsSync(program.in));
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: programs,
    outdir,
    outExtension: { '.js': '.mjs' },
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    plugins: [requireBuiltins],
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'external',
    logLevel: 'warning',
    // For Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  });
}

if (require.main === module) {
  bundlePrograms(process.argv[2]).catch(() => {
    // esbuild has printed the reason.
    process.exitCode = 1;
  });
}
