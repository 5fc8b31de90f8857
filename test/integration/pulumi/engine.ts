import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { parse, stringify } from 'yaml';

const ROOT = resolve(__dirname, '../../..');

/** The repository's Pulumi project in a folder of its own, with a local backend and no downloads. */
export class PulumiProject {
  readonly folder = mkdtempSync(join(tmpdir(), 'hsc-pulumi-'));
  /** All that the CLI has printed. */
  transcript = '';

  constructor(
    private readonly kubeconfigPath: string,
    main?: string,
  ) {
    const project = parse(readFileSync(join(ROOT, 'Pulumi.yaml'), 'utf8'));
    writeFileSync(join(this.folder, 'Pulumi.yaml'), stringify({ ...project, main: main ?? project.main }));
    for (const name of ['examples', 'test', 'node_modules', 'package.json'])
      symlinkSync(join(ROOT, name), join(this.folder, name));
    mkdirSync(join(this.folder, 'home'));
    const plugins = join(process.env.PULUMI_HOME ?? join(homedir(), '.pulumi'), 'plugins');
    if (existsSync(plugins)) symlinkSync(plugins, join(this.folder, 'home', 'plugins'));
  }

  /** Resolves to standard output. A failure's message has both streams. */
  async pulumi(...args: string[]) {
    const env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      KUBECONFIG: this.kubeconfigPath,
      PULUMI_HOME: join(this.folder, 'home'),
      PULUMI_BACKEND_URL: `file://${this.folder}`,
      PULUMI_CONFIG_PASSPHRASE: 'test',
      PULUMI_SKIP_UPDATE_CHECK: 'true',
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: 'true',
    };
    const options = { cwd: this.folder, env, maxBuffer: 1 << 28 };
    const { stdout, stderr, code } = await promisify(execFile)('pulumi', [...args, '--non-interactive'], options).catch(
      (error) => error,
    );
    this.transcript += stdout + stderr;
    if (code) throw new Error(`pulumi ${args[0]} failed:\n${stdout}${stderr}`);
    return stdout as string;
  }

  update(command: 'up' | 'destroy', ...flags: string[]) {
    return this.pulumi(command, '--yes', '--skip-preview', '--diff', ...flags);
  }

  /** The objects that a preview would create, as `Kind name`. */
  async previewedObjects(): Promise<string[]> {
    const { steps } = JSON.parse(await this.pulumi('preview', '--json'));
    const created = steps.filter(({ op, newState }) => op === 'create' && newState.type.startsWith('kubernetes:'));
    return created.map(({ newState: { inputs } }) => `${inputs.kind} ${inputs.metadata.name}`).sort();
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
