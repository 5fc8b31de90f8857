import { loadAll } from 'js-yaml';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../src/cli/run';

export const INGRESS_FLAG = ['--ingress-domain', 'apps.mgmt.example.com'];

/** Runs the command line in this process. */
export async function hsc(...args: string[]) {
  const result = { out: '', err: '', code: 0 };
  result.code = await run(args, { out: (text) => (result.out += text), err: (text) => (result.err += text) });
  return result;
}

export const parseYaml = (text: string) => loadAll(text) as any[];

/** The objects that `hsc synth` writes. It must succeed. */
export async function synth(...args: string[]) {
  const { out, err, code } = await hsc('synth', ...args);
  if (code !== 0) throw new Error(err);
  return parseYaml(out);
}

/** A folder that lasts as long as the test file. `file` takes text, bytes, or objects to write as JSON documents. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'hsc-test-'));
  let count = 0;
  afterAll(() => rmSync(path, { recursive: true, force: true }));
  const file = (...content: (string | Buffer | object)[]) => {
    const name = join(path, `${count++}.yaml`);
    const [first] = content;
    const isRaw = typeof first === 'string' || Buffer.isBuffer(first);
    writeFileSync(name, isRaw ? first : content.map((object) => JSON.stringify(object, null, 2)).join('\n---\n'));
    return name;
  };
  return { path, file };
}
