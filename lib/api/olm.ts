import * as z from 'zod';
import * as field from './fields';
import { block, dnsLabel, localReference, matching, objectName, optional, required, stringMap, text } from './fields';
import { DEFAULT_CRDS_CONFIG_MAP } from './defaults';

const LABEL = '[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?';
const HOST = `${LABEL}((\\.${LABEL})+(:\\d+)?|:\\d+)`;
const catalogImage = matching(
  new RegExp(`^${HOST}(/[a-z0-9]([a-z0-9._-]*[a-z0-9])?)+(:\\w[\\w.-]{0,126}|@[a-z0-9]+:[0-9a-f]{32,})$`),
  1000,
  'must be an image with a registry and either a tag or a digest, such as quay.io/example/catalog:v1',
);

const PART = '(0|[1-9]\\d*|[xX])';
const SUFFIX = '[0-9A-Za-z-]+(\\.[0-9A-Za-z-]+)*';
const COMPARISON = `((=|!=|>=?|<=?|~|\\^) *)?v?${PART}(\\.${PART}){0,2}(-${SUFFIX})?(\\+${SUFFIX})?`;
const versionRange = matching(
  new RegExp(`^${COMPARISON}(( +| *, *| *\\|\\| *)${COMPARISON})*$`),
  64,
  'must be a version or a range, such as 1.2.3, 1.2.x or ">=1.2.0 <2.0.0"',
);

const minorVersion = matching(/^1\.(0|[1-9]\d{0,2})$/, 5, 'must be a minor version in quotes, such as "1.34"');

const LABEL_NAME = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
export const LABEL_KEY = new RegExp(`^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?${LABEL_NAME}$`);
const labelValue = matching(new RegExp(`^(${LABEL_NAME})?$`), 63, 'must be a label value');
const nodeSelector = z.record(z.string(), labelValue);

const tolerations = z.array(
  block('ExtensionToleration', {
    key: required(matching(LABEL_KEY, 317, 'must be the key of a taint'), 'The key of the taint.'),
    value: optional(labelValue, 'The value of the taint.', 'any value'),
    effect: optional(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']), 'Its effect.', 'every effect'),
  }),
);

const compatibility = {
  minKubernetesVersion: optional(minorVersion, 'The oldest guest that it works with.', 'no limit'),
  maxKubernetesVersion: optional(
    minorVersion,
    'The newest guest that it works with. An upgrade past it is refused.',
    'the limit in its bundle, if it has one',
  ),
};

export const catalog = block('Catalog', {
  name: required(dnsLabel, 'The name of the ClusterCatalog.'),
  image: required(catalogImage, 'The image that holds the catalog.'),
  priority: optional(z.int32(), 'Of two catalogs with the same package, the higher wins.', '0'),
  pollIntervalMinutes: optional(z.int32().min(1), 'How often to look for a new image under the tag.', 'never'),
});

export const extension = block('Extension', {
  name: required(dnsLabel, 'The name of the ClusterExtension.'),
  packageName: optional(objectName, 'The package to install. It cannot be changed.', 'the name'),
  namespace: optional(dnsLabel, 'The namespace that it runs in. It cannot be changed.', 'the name'),
  version: optional(versionRange, 'The version, or range of versions, to keep to.', 'the newest'),
  channels: optional(z.array(objectName).max(256), 'The channels to take versions from.', 'every channel'),
  catalog: optional(dnsLabel, 'The one catalog to take it from.', 'any catalog'),
  upgradeConstraintPolicy: optional(
    z.enum(['CatalogProvided', 'SelfCertified']),
    "SelfCertified allows moves that the package's upgrade graph does not, downgrades included.",
    'CatalogProvided',
  ),
  nodeSelector: optional(nodeSelector, 'The workers that new pods of its namespace may run on.', 'any worker'),
  tolerations: optional(tolerations, 'Taints that new pods of its namespace tolerate.'),
  prune: optional(
    z.boolean(),
    'Whether taking it out of this list uninstalls it, with its CRDs and all their objects.',
    'false',
  ),
  ...compatibility,
});

const permission = block('ExtensionPermission', {
  namespace: optional(dnsLabel, 'The guest namespace in which it holds.', 'the whole guest'),
  apiGroups: required(z.array(z.string()).min(1), 'The API groups. The core group is "".'),
  resources: required(z.array(text).min(1), 'The resources.'),
  resourceNames: optional(z.array(text), 'The objects.', 'every object'),
  verbs: required(z.array(text).min(1), 'What it may do.'),
});

const controlPlaneExtension = block('ControlPlaneExtension', {
  name: required(
    matching(field.DNS_LABEL, 40, 'must be lower-case letters, digits and inner hyphens'),
    'Its Deployment is `extension-NAME`.',
  ),
  image: required(field.image, 'The image. It runs as a non-root user, with only /tmp writable.'),
  command: optional(z.array(z.string()), 'The program.', "the image's entry point"),
  args: optional(z.array(z.string()), 'Its arguments.', "the image's"),
  env: optional(stringMap, 'Its environment. KUBECONFIG is set for it.'),
  envSecret: optional(localReference, 'A Secret whose entries are added to its environment.'),
  permissions: optional(z.array(permission), 'What its kubeconfig may do in the guest.', 'nothing'),
  cpu: optional(field.quantity, 'Its CPU request.', '10m'),
  memory: optional(field.quantity, 'Its memory request.', '64Mi'),
  nodeSelector: optional(nodeSelector, 'The management nodes that it may run on.', "the control plane's"),
  tolerations: optional(tolerations, 'Taints of management nodes that it tolerates.', "the control plane's"),
  ...compatibility,
});

export const olm = block('Olm', {
  crds: optional(localReference, 'A ConfigMap that holds the output of `hsc crds olm`.', DEFAULT_CRDS_CONFIG_MAP),
  catalogs: optional(z.array(catalog).max(64), 'Catalogs to keep in the guest.', "OperatorHub.io's"),
  extensions: optional(
    z.array(extension).max(64),
    'Packages to keep installed on the workers. Taking one out uninstalls it, with its CRDs and their objects.',
  ),
  controlPlaneExtensions: optional(
    z.array(controlPlaneExtension).max(64),
    'Controllers to run beside the control plane, against the guest.',
  ),
  blockUpgrades: optional(field.flag, 'Whether limits that are found in the guest hold an upgrade back.', 'true'),
});

export const extensionStatus = block('ExtensionStatus', {
  name: required(text, 'The name of the extension.'),
  placement: required(z.enum(['Workers', 'ControlPlane']), 'Where it runs.'),
  declaredBy: required(z.enum(['Host', 'Guest']), 'Which side declares it.'),
  version: optional(text, 'The version of the installed bundle.'),
  maxKubernetesVersion: optional(text, 'The newest guest that it works with.'),
});
