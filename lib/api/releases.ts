import { MACHINE_IMAGES } from './machine-images';
import { OLM_IMAGES } from './olm-release';
import { PLATFORM_IMAGE_NAMES } from './names';
import type { HostedClusterSpec } from './types.generated';

/** For new clusters only: one that names no release stays on the version that it runs. */
export const DEFAULT_RELEASE = '1.36.4';

export const HAPROXY_IMAGE = 'docker.io/library/haproxy:3.2-alpine';

/** What runs with one minor release of Kubernetes. All but `minor` are image tags. */
export interface KubernetesRelease {
  readonly minor: number;
  readonly etcd: string;
  readonly coreDns: string;
  readonly autoscaler: string;
  readonly cloudControllers: Readonly<Record<'AWS' | 'Azure' | 'GCP', string>>;
}

/** Oldest first. The kubelets' checksums are in kubelet-checksums.ts. */
export const RELEASES: readonly [KubernetesRelease, ...KubernetesRelease[]] = [
  {
    minor: 33,
    etcd: '3.6.16-0',
    coreDns: 'v1.14.6',
    autoscaler: 'v1.33.5',
    cloudControllers: { AWS: 'v1.33.4', Azure: 'v1.33.12', GCP: 'v33.1.1' },
  },
  {
    minor: 34,
    etcd: '3.6.16-0',
    coreDns: 'v1.14.6',
    autoscaler: 'v1.34.4',
    cloudControllers: { AWS: 'v1.34.3', Azure: 'v1.34.9', GCP: 'v34.2.0' },
  },
  {
    minor: 35,
    etcd: '3.6.16-0',
    coreDns: 'v1.14.6',
    autoscaler: 'v1.35.2',
    cloudControllers: { AWS: 'v1.35.2', Azure: 'v1.35.4', GCP: 'v35.0.8' },
  },
  {
    minor: 36,
    etcd: '3.6.16-0',
    coreDns: 'v1.14.6',
    autoscaler: 'v1.36.1',
    cloudControllers: { AWS: 'v1.36.1', Azure: 'v1.36.0', GCP: 'v36.0.7' },
  },
];

type ImageSettings = Pick<HostedClusterSpec, 'release' | 'imageContentSources'>;

const versionOf = (spec: ImageSettings): string => spec.release?.version ?? DEFAULT_RELEASE;

/** The row of a cluster's minor release, or else the nearest one. */
export function releaseOf(spec: ImageSettings): KubernetesRelease {
  const minor = Number(versionOf(spec).split('.')[1]);
  return RELEASES.findLast((release) => release.minor <= minor) ?? RELEASES[0];
}

const FIXED_IMAGES = {
  ...OLM_IMAGES,
  ...MACHINE_IMAGES,
  flannel: 'ghcr.io/flannel-io/flannel:v0.28.11',
  'flannel-cni-plugin': 'ghcr.io/flannel-io/flannel-cni-plugin:v1.10.0-flannel1',
  'metrics-server': 'registry.k8s.io/metrics-server/metrics-server:v0.8.1',
  pause: 'registry.k8s.io/pause:3.10.1',
  haproxy: HAPROXY_IMAGE,
};

export type ComponentImageName =
  | keyof typeof FIXED_IMAGES
  | `kube-${'apiserver' | 'controller-manager' | 'scheduler' | 'proxy'}`
  | 'etcd'
  | 'coredns'
  | 'cluster-autoscaler';

function defaultImages(spec: ImageSettings): Record<ComponentImageName, string> {
  const kubernetes = (name: string): string => `registry.k8s.io/${name}:v${versionOf(spec)}`;
  const { etcd, coreDns, autoscaler } = releaseOf(spec);
  return {
    ...FIXED_IMAGES,
    etcd: `registry.k8s.io/etcd:${etcd}`,
    coredns: `registry.k8s.io/coredns/coredns:${coreDns}`,
    'kube-apiserver': kubernetes('kube-apiserver'),
    'kube-controller-manager': kubernetes('kube-controller-manager'),
    'kube-scheduler': kubernetes('kube-scheduler'),
    'kube-proxy': kubernetes('kube-proxy'),
    'cluster-autoscaler': `registry.k8s.io/autoscaling/cluster-autoscaler:${autoscaler}`,
  };
}

/** The keys of `release.images`. */
export const IMAGE_NAMES = [...Object.keys(defaultImages({})), ...PLATFORM_IMAGE_NAMES];

/** A default image, and its key in `release.images`. */
export interface PinnedImage {
  readonly name: ComponentImageName | (typeof PLATFORM_IMAGE_NAMES)[number];
  readonly reference: string;
}

/** The image that a built-in cluster runs: its override as it stands, or else the default, mirrored. */
export function pinnedImage(spec: ImageSettings, { name, reference }: PinnedImage): string {
  return spec.release?.images?.[name] ?? mirrored(spec, reference);
}

export function componentImage(spec: ImageSettings, name: ComponentImageName): string {
  return pinnedImage(spec, { name, reference: defaultImages(spec)[name] });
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
