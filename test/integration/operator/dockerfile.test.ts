import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../support/api-server';

const root = join(__dirname, '../../..');

// No image is built: this follows the first stage's COPY lines, with the installed packages in place of `npm ci`.
test('what the Dockerfile copies is enough to bundle programs that start with no package beside them', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hsc-dockerfile-'));
  const [source, app] = [join(folder, 'source'), join(folder, 'app')];
  try {
    const [, stage] = readFileSync(join(root, 'Dockerfile'), 'utf8').split(/^FROM /m);
    for (const [, paths] of stage.matchAll(/^COPY (.+) \S+$/gm)) {
      for (const path of paths.split(' ')) cpSync(join(root, path), join(source, path), { recursive: true });
    }
    symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'));
    const [, script] = /^RUN npx tsx (\S+) \/app$/m.exec(stage)!;
    await run(join(root, 'node_modules/.bin/tsx'), [join(source, script), app]);

    const env = {
      HEALTH_HOST: '127.0.0.1',
      HEALTH_PORT: '0',
      POD_NAMESPACE: '',
      KUBECONFIG: '',
      KUBERNETES_SERVICE_HOST: '',
    };
    for (const program of ['hypershift-operator', 'control-plane-operator', 'shared-ingress']) {
      const output = await run(
        'sh',
        ['-c', '"$0" "$1"; echo "exit $?"', process.execPath, join(app, `${program}.mjs`)],
        { env },
      );
      expect(output).toMatch(/"level":"fatal".*(POD_NAMESPACE must be set|No cluster to talk to).*\nexit 1/);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
});
