import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const folder = process.env.HSC_TEST_DATA;

/** A path inside the outside test data: other projects' CRDs under `crds/`, sample files under `inputs/`. */
export const testData = (...parts: string[]) => join(resolve(folder ?? '.'), ...parts);

/** `describe` when a need is met. Otherwise the suite is skipped with the reason, or fails under HSC_REQUIRE_ALL, as in CI. */
export function describeIf(met: boolean, need: string) {
  return (name: string, body: () => void) => {
    if (met) return describe(name, body);
    if (process.env.HSC_REQUIRE_ALL) {
      return test(name, () => {
        throw new Error(`This suite needs ${need}`);
      });
    }
    process.stderr.write(`Skipping "${name}": it needs ${need}\n`);
    return test.skip(name, () => {});
  };
}

export const describeWithTestData = describeIf(
  folder !== undefined && existsSync(testData('inputs')),
  'HSC_TEST_DATA, a folder that holds inputs/ and crds/',
);
