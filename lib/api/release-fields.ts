import { block, image, matching, only, optional, requiredUpstream } from './fields';
import { DEFAULT_RELEASE, IMAGE_NAMES } from './releases';

const kubernetesVersion = matching(
  /^1\.(0|[1-9]\d*)\.(0|[1-9]\d*)$/,
  16,
  `must be a Kubernetes version such as ${DEFAULT_RELEASE}`,
);
const releaseImage = only('Upstream', requiredUpstream(image, 'The OpenShift release image.'));

const overrides = block(
  'ComponentImages',
  Object.fromEntries(IMAGE_NAMES.map((name) => [name, optional(image, `The image of ${name}.`, "the release's")])),
);

export const release = block('Release', {
  version: only(
    'BuiltIn',
    optional(
      kubernetesVersion,
      'The Kubernetes version.',
      "the one that it runs; for a new cluster, the operator's default",
    ),
  ),
  images: only('BuiltIn', optional(overrides, "Images that replace the release's. Mirrors do not apply to them.")),
  image: releaseImage,
});

export const poolRelease = block('NodePoolRelease', {
  version: only('BuiltIn', optional(kubernetesVersion, 'The version of the kubelet.', "the control plane's")),
  image: releaseImage,
});
