import type { HostedClusterSpec, NodePoolSpec } from '../../api/types.generated';
import { PLATFORM_KEYS } from '../../api/names';
import { hasProvider } from '../../platforms';
import { type CloudController } from '../../platforms/platform';
import { type FieldProblem, quote } from '../../util/problems';
import { lacksProviderImage, noImageMessage } from '../../platforms/provider-images';
import {
  asksForMachines,
  getsMachines,
  lackingForController,
  longestInfraId,
  missingForMachines,
  runsController,
} from '../../platforms/requirements';
import type { ClusterRule, PoolRule } from './rule';

const CONTROLLERS: Readonly<Record<CloudController, string>> = {
  cloudController: 'cloud controller manager',
  diskDriver: 'disk driver',
};
const CONTROLLER_NAMES = Object.keys(CONTROLLERS) as CloudController[];

const blockPath = ({ platform }: HostedClusterSpec | NodePoolSpec): string[] => [
  'spec',
  'platform',
  PLATFORM_KEYS[platform.type] ?? 'type',
];

function* autoNodeFaults(spec: HostedClusterSpec): Iterable<FieldProblem> {
  const path = ['spec', 'autoNode', 'provisionerConfig', 'karpenter', 'aws'];
  const { amis, instanceProfile } = spec.autoNode?.provisionerConfig.karpenter.aws ?? {};
  if (!amis?.amd64 && !amis?.arm64) {
    yield { path: [...path, 'amis'], message: 'nodes need a boot image: set amis.amd64 or amis.arm64' };
  }
  if (!instanceProfile) {
    yield { path: [...path, 'instanceProfile'], message: 'nodes need an instance profile: set instanceProfile' };
  }
  if (!runsController(spec, 'cloudController')) {
    const message =
      'autoNode needs the cloud controller manager: set region, cloudProviderConfig and rolesRef.kubeCloudControllerARN';
    yield { path: blockPath(spec), message };
  }
}

export const CLOUD_RULES: readonly ClusterRule[] = [
  {
    code: 'provider-image',
    summary: "KubeVirt's Cluster API provider has an image, where the operator's environment is known.",
    reads: ['platform'],
    *check({ spec, operator, annotations, management: { operatorEnv: env } }) {
      const { type } = spec.platform;
      if (operator !== 'Upstream' || !env || !hasProvider(type)) return;
      if (lacksProviderImage({ component: type, env, annotations }))
        yield { path: ['spec', 'platform', 'type'], message: noImageMessage(type) };
    },
  },
  {
    code: 'cloud-controller-incomplete',
    level: 'warning',
    summary: 'A cloud controller whose identity is named has all that it needs to run.',
    reads: ['platform', 'issuerURL'],
    *check({ spec, operator }) {
      if (operator !== 'BuiltIn') return;
      for (const name of CONTROLLER_NAMES) {
        const lacking = lackingForController(spec, name) ?? [];
        if (lacking.length === 0) continue;
        yield {
          path: blockPath(spec),
          message: `the ${CONTROLLERS[name]} has an identity but will not run: set ${lacking.join(', ')}`,
        };
      }
      if (!spec.issuerURL && CONTROLLER_NAMES.some((name) => runsController(spec, name))) {
        const message =
          "the cloud cannot verify its controllers' tokens with the default issuer: set issuerURL to one that it trusts";
        yield { path: ['spec', 'issuerURL'], message };
      }
    },
  },
  {
    code: 'infra-id-too-long',
    summary: "With the built-in operator, infraID fits the labels and tags of the cluster's machines.",
    reads: ['platform', 'infraID'],
    *check({ spec: { infraID = '', platform }, operator }) {
      const longest = longestInfraId(platform.type);
      if (operator !== 'BuiltIn' || infraID.length <= longest) return;
      const message = `infraID has ${infraID.length} characters, but machines on ${platform.type} are labelled with it: use at most ${longest}`;
      yield { path: ['spec', 'infraID'], message };
    },
  },
  {
    code: 'tag-separator',
    summary: 'With the built-in operator, tags hold no comma, and their keys no equals sign.',
    reads: ['platform'],
    *check({ spec: { platform }, operator }) {
      if (operator !== 'BuiltIn') return;
      const lists = [
        { path: ['aws', 'resourceTags'], tags: platform.aws?.resourceTags },
        { path: ['gcp', 'resourceLabels'], tags: platform.gcp?.resourceLabels },
      ];
      for (const { path, tags = [] } of lists) {
        for (const [index, { key, value }] of tags.entries()) {
          if (!/[,=]/.test(key) && !value.includes(',')) continue;
          const message = `the disk driver would read ${quote(`${key}=${value}`)} as other tags: use no comma, and no = in the key`;
          yield { path: ['spec', 'platform', ...path, index], message };
        }
      }
    },
  },
  {
    code: 'auto-node',
    summary: 'autoNode is on AWS and, with the built-in operator, has a boot image, a profile and a cloud controller.',
    reads: ['platform', 'autoNode'],
    *check({ spec, operator }) {
      if (!spec.autoNode) return;
      if (spec.platform.type !== 'AWS') {
        yield {
          path: ['spec', 'autoNode'],
          message: `Karpenter runs on AWS, not ${spec.platform.type}: use a pool's autoScaling`,
        };
      } else if (operator === 'BuiltIn') yield* autoNodeFaults(spec);
    },
  },
];

function* azureImageFaults({ platform }: NodePoolSpec): Iterable<FieldProblem> {
  const { type, imageID, azureMarketplace } = platform.azure?.image ?? {};
  const path = ['spec', 'platform', 'azure', 'image'];
  const stray = type === 'ImageID' ? azureMarketplace && 'azureMarketplace' : imageID && 'imageID';
  if (stray)
    yield {
      path: [...path, stray],
      message: `the type is ${type}, so ${stray} would be ignored: remove it, or change the type`,
    };
  for (const field of azureMarketplace ? (['publisher', 'offer', 'sku'] as const) : []) {
    if (!azureMarketplace?.[field])
      yield { path: [...path, 'azureMarketplace', field], message: `a marketplace image needs ${field}: set it` };
  }
}

function* rolloutFaults({ management }: NodePoolSpec): Iterable<FieldProblem> {
  const path = ['spec', 'management', 'replace', 'rollingUpdate'];
  const { maxSurge = 1, maxUnavailable = 0 } = management?.replace?.rollingUpdate ?? {};
  const limits = Object.entries({ maxSurge, maxUnavailable });
  for (const [name, value] of limits) {
    if (typeof value === 'number' ? value >= 0 : /^\d+%$/.test(value)) continue;
    yield {
      path: [...path, name],
      message: `${name} is ${JSON.stringify(value)}: use a whole number, or a percentage such as "25%"`,
    };
  }
  if (limits.every(([, value]) => parseInt(String(value), 10) === 0)) {
    yield { path, message: 'maxSurge and maxUnavailable are both 0, so no machine could be replaced: raise one' };
  }
}

export const MACHINE_RULES: readonly PoolRule[] = [
  {
    code: 'machine-settings',
    summary:
      "With the built-in operator, a pool's upgrade type, rollout limits and boot image are ones that it can act on.",
    reads: ['platform', 'management'],
    *check({ spec, operator }) {
      if (operator !== 'BuiltIn') return;
      if (spec.management?.upgradeType === 'InPlace') {
        const message = 'only the upstream operator upgrades nodes in place: use Replace, or that operator';
        yield { path: ['spec', 'management', 'upgradeType'], message };
      }
      yield* rolloutFaults(spec);
      yield* azureImageFaults(spec);
    },
  },
  {
    code: 'machines-incomplete',
    level: 'warning',
    summary: 'A built-in pool that has machine settings, autoScaling or autoRepair has all that Cluster API needs.',
    reads: ['platform', 'management', 'autoScaling'],
    *check({ spec, operator, cluster }) {
      if (operator !== 'BuiltIn' || cluster?.platform.type !== spec.platform.type) return;
      if (asksForMachines(spec)) {
        const cure = missingForMachines(spec, cluster);
        if (cure)
          yield {
            path: blockPath(spec),
            message: `no machines will be created, so nodes must be booted by hand: ${cure}`,
          };
        return;
      }
      const idle = [spec.autoScaling && ['autoScaling'], spec.management?.autoRepair && ['management', 'autoRepair']];
      for (const path of idle.filter((each) => Array.isArray(each))) {
        const message = `${path.at(-1)} has no effect on machines that are booted by hand: give the pool machine settings, or remove it`;
        yield { path: ['spec', ...path], message };
      }
    },
  },
  {
    code: 'provider-image',
    summary: "KubeVirt's Cluster API provider has an image, where the operator's environment is known.",
    reads: ['platform'],
    *check({ spec, operator, cluster, clusterAnnotations: annotations, operatorEnv: env }) {
      const { type } = spec.platform;
      if (operator !== 'BuiltIn' || !env || !cluster || !hasProvider(type) || !getsMachines(spec, cluster)) return;
      if (lacksProviderImage({ component: type, env, annotations }))
        yield { path: blockPath(spec), message: noImageMessage(type) };
    },
  },
];
