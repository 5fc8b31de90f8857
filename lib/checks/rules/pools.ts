import { MAX_LABEL_LENGTH } from '../../api/hostnames';
import { PLATFORM_KEYS } from '../../api/names';
import { alternatives } from '../../util/problems';
import { traitsOf } from '../../publishing/platforms';
import { foreignBlocks } from './platform';
import type { PoolRule } from './rule';
import { annotationRule } from './settings';

export const POOL_RULES: readonly PoolRule[] = [
  annotationRule([]),
  {
    code: 'pool-name-too-long',
    summary: "A pool's name, which labels its nodes, has at most 63 characters.",
    reads: [],
    *check({ name }) {
      if (name.length <= MAX_LABEL_LENGTH) return;
      const message = `the name has ${name.length} characters, and labels the pool's nodes: use at most ${MAX_LABEL_LENGTH}`;
      yield { path: ['metadata', 'name'], message };
    },
  },
  {
    code: 'pool-platform',
    level: 'strict',
    summary: "A pool has its cluster's platform, and only that platform's block.",
    reads: ['platform'],
    *check({ spec: { platform }, cluster }) {
      yield* foreignBlocks(platform);
      if (!cluster || cluster.platform.type === platform.type) return;
      const message = `the pool's platform is ${platform.type}, but its cluster's is ${cluster.platform.type}: make them the same`;
      yield { path: ['spec', 'platform', 'type'], message };
    },
  },
  {
    code: 'missing-upstream-field',
    summary: "Every field that upstream's API requires is set.",
    reads: ['platform', 'arch'],
    *check({ spec: { platform, arch = 'amd64' }, operator }) {
      const key = PLATFORM_KEYS[platform.type];
      if (operator === 'BuiltIn' || !key || platform[key]) return;
      const path = ['spec', 'platform', key];
      if (key === 'openstack')
        yield { path: [...path, 'flavor'], message: 'the upstream operator requires flavor: set it' };
      // Its CRD tells the platform of such a pool by the block.
      if (arch !== 'amd64' && key !== 'gcp' && traitsOf({ type: platform.type }).architectures.includes(arch))
        yield { path, message: `for ${arch}, the upstream operator requires ${key}: set it, if only to {}` };
    },
  },
  {
    code: 'pool-size',
    summary: 'A pool has replicas or a sound autoscaling range, not both.',
    reads: ['platform', 'replicas', 'autoScaling'],
    *check({ spec: { replicas, autoScaling, platform } }) {
      if (!autoScaling) return;
      const { min, max } = autoScaling;
      const traits = traitsOf({ type: platform.type });
      if (replicas !== undefined)
        yield { path: ['spec', 'replicas'], message: 'replicas and autoScaling are both set: remove one' };
      if (min > max)
        yield { path: ['spec', 'autoScaling', 'min'], message: `min ${min} is above max ${max}: lower it` };
      if (min === 0 && !traits.scalesFromZero) {
        yield {
          path: ['spec', 'autoScaling', 'min'],
          message: `a pool on ${platform.type} cannot grow from zero: set min to 1 or more`,
        };
      }
    },
  },
  {
    code: 'pool-architecture',
    summary: "The pool's platform has its processor architecture.",
    reads: ['platform', 'arch'],
    *check({ spec: { arch, platform } }) {
      const { architectures } = traitsOf({ type: platform.type });
      // Upstream leaves ppc64le to each provider.
      if (!arch || arch === 'ppc64le' || architectures.includes(arch)) return;
      yield {
        path: ['spec', 'arch'],
        message: `${platform.type} has no ${arch} machines: use ${alternatives(architectures)}`,
      };
    },
  },
];
