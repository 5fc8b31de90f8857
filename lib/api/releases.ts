import { block, image, matching, only, optional, requiredUpstream } from './fields';
import { MACHINE_IMAGES } from './machine-images';
import { OLM_IMAGES } from './olm-release';
import type { HostedClusterSpec } from './types.generated';

/** The Kubernetes versions that the built-in operator is tested with, oldest first. */
export const PINNED_RELEASES = ['1.33.4', '1.34.3'] as const;
export const DEFAULT_RELEASE = '1.34.3';
export const DEFAULT_UPSTREAM_RELEASE = '4.20.10';

export const HAPROXY_IMAGE = 'docker.io/library/haproxy:3.2-alpine';

const COMPONENT_IMAGES = {
  ...OLM_IMAGES,
  etcd: (): string => 'registry.k8s.io/etcd:3.6.5-0',
  'kube-apiserver': (version: string): string => `registry.k8s.io/kube-apiserver:v${version}`,
  'kube-controller-manager': (version: string): string => `registry.k8s.io/kube-controller-manager:v${version}`,
  'kube-scheduler': (version: string): string => `registry.k8s.io/kube-scheduler:v${version}`,
  'kube-proxy': (version: string): string => `registry.k8s.io/kube-proxy:v${version}`,
  coredns: (): string => 'registry.k8s.io/coredns/coredns:v1.12.1',
  pause: (): string => 'registry.k8s.io/pause:3.10.1',
  haproxy: (): string => HAPROXY_IMAGE,
  ...MACHINE_IMAGES,
};

export type ComponentImageName = keyof typeof COMPONENT_IMAGES;
export const COMPONENT_IMAGE_NAMES = Object.keys(COMPONENT_IMAGES) as ComponentImageName[];

type ImageSettings = Pick<HostedClusterSpec, 'release' | 'imageContentSources'>;

/** The image of a component for a built-in cluster: the override as it stands, or else the release's, mirrored. */
export function componentImage(spec: ImageSettings, component: ComponentImageName): string {
  const version = spec.release?.version ?? DEFAULT_RELEASE;
  return spec.release?.images?.[component] ?? mirrored(spec, COMPONENT_IMAGES[component](version));
}

/** The same image in the first mirror of the longest source that it falls under. */
export function mirrored(spec: ImageSettings, reference: string): string {
  const [best] = (spec.imageContentSources ?? [])
    .filter(({ source, mirrors }) => mirrors?.length && isUnder(reference, source))
    .sort((a, b) => b.source.length - a.source.length);
  return best?.mirrors?.[0] ? best.mirrors[0] + reference.slice(best.source.length) : reference;
}

function isUnder(reference: string, source: string): boolean {
  const repository = reference.replace(/@.*$/, '').replace(/:[^/]*$/, '');
  return repository === source || repository.startsWith(`${source}/`);
}

export function openShiftReleaseImage(version: string): string {
  return `quay.io/openshift-release-dev/ocp-release:${version}-multi`;
}

/** The version in the tag of an OpenShift release image, with no architecture. A bare digest tells none. */
export function openShiftVersionOf(releaseImage: string): string | undefined {
  const tag = /:([^:/]+)$/.exec(releaseImage.replace(/@.*$/, ''))?.[1] ?? '';
  const version = tag.replace(/-(multi|x86_64|amd64|aarch64|arm64|ppc64le|s390x)(?=-|$)/g, '');
  return /^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$/.test(version) ? version : undefined;
}

const kubernetesVersion = matching(
  /^1\.(0|[1-9]\d*)\.(0|[1-9]\d*)$/,
  16,
  `must be a Kubernetes version such as ${DEFAULT_RELEASE}`,
);
const releaseImage = only('Upstream', requiredUpstream(image, 'The OpenShift release image.'));

const overrides = block(
  'ComponentImages',
  Object.fromEntries(
    COMPONENT_IMAGE_NAMES.map((name) => [name, optional(image, `The image of ${name}.`, "the release's")]),
  ),
);

export const release = block('Release', {
  version: only('BuiltIn', optional(kubernetesVersion, 'The Kubernetes version.', 'the newest pinned release')),
  images: only('BuiltIn', optional(overrides, "Images that replace the release's. Mirrors do not apply to them.")),
  image: releaseImage,
});

export const poolRelease = block('NodePoolRelease', {
  version: only('BuiltIn', optional(kubernetesVersion, 'The version of the kubelet.', "the control plane's")),
  image: releaseImage,
});
