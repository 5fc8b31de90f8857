import * as z from 'zod';
import { addOns } from './add-ons';
import { auditWebhook } from './api-server';
import { autoNode, autoscaling } from './autoscaling';
import { configuration } from './configuration';
import { dayTwoFields } from './day-two';
import { etcd } from './etcd';
import * as field from './fields';
import { block, defaulted, localReference, only, optional, required, requiredUpstream, text } from './fields';
import { networking } from './networking';
import { olm } from './olm';
import { platform } from './platforms';
import { release } from './release-fields';
import { secretEncryption } from './secret-encryption';
import { publishing, services } from './services';
import { DEFAULT_ISSUER_URL } from './defaults';

export const pausedUntil = optional(
  field.matching(
    /^([Tt]rue|[Ff]alse|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d))$/,
    35,
    'must be "true", "false" or a time such as 2030-01-31T12:00:00Z',
  ),
  'Stops reconciliation: "true", or until an RFC 3339 time. Pods keep running, and deletion still proceeds.',
);

const dns = block('Dns', {
  baseDomain: required(z.string().max(253), "The domain above the guest's own names."),
  baseDomainPrefix: optional(z.string().max(253), 'What goes in front of the base domain.', 'the name of the cluster'),
  publicZoneID: optional(z.string(), "The public zone for the guest's records."),
  privateZoneID: optional(z.string(), "The private zone for the guest's records."),
});

const imageContentSource = block('ImageContentSource', {
  source: required(text, 'A registry or repository.'),
  mirrors: optional(
    z.array(text),
    'Where to pull from instead. The built-in operator uses the first, and its nodes try each.',
  ),
});

const toleration = block('Toleration', {
  key: optional(z.string(), 'The key of the taint.', 'every key'),
  operator: optional(z.string(), 'Equal or Exists.', 'Equal'),
  value: optional(z.string(), 'The value of the taint.'),
  effect: optional(z.string(), 'The effect of the taint.', 'every effect'),
  tolerationSeconds: optional(z.int(), 'How long a NoExecute taint is tolerated.', 'for ever'),
});

export const hostedClusterSpec = block(
  'HostedClusterSpec',
  {
    release: requiredUpstream(release, 'What the control plane runs.', 'the newest pinned release'),
    platform: required(platform, 'Where the workers run, and who can reach the control plane.'),
    services: requiredUpstream(services, 'How each of the four services is published.', "the platform's defaults"),
    publishing: only('BuiltIn', optional(publishing, 'The other inputs of the publishing plan.')),
    kubeAPIServerDNSName: optional(
      field.hostname,
      'One more name of the API server, for people. Nodes never dial it, so it can have a certificate of your own.',
    ),
    networking: optional(networking, "The guest's address ranges, and who may reach its API."),
    controllerAvailabilityPolicy: defaulted(
      field.oneOf('AvailabilityPolicy', ['HighlyAvailable', 'SingleReplica']),
      'Whether the control plane has several replicas, spread over nodes and zones. A built-in cluster can grow to that.',
      'HighlyAvailable',
    ),
    etcd: optional(etcd, "The control plane's database."),
    configuration: optional(configuration, 'Settings of the guest.'),
    auditWebhook,
    secretEncryption: optional(
      secretEncryption,
      'Encrypts Secrets in etcd with a key that a KMS holds.',
      'a generated key',
    ),
    dns: optional(dns, "The guest's own DNS names."),
    infraID: optional(field.objectName, 'Marks the cloud resources of this cluster.', 'chosen by the operator'),
    clusterID: optional(field.uuid, 'Identifies this cluster for good.', 'chosen by the operator'),
    issuerURL: optional(field.httpsUrlField, 'The issuer of service account tokens.', DEFAULT_ISSUER_URL),
    serviceAccountSigningKey: optional(
      localReference,
      'A Secret whose key `key` signs service account tokens. It needs issuerURL.',
      'a generated key',
    ),
    pullSecret: requiredUpstream(localReference, 'A Secret with the key .dockerconfigjson, for pulling images.'),
    imageContentSources: optional(z.array(imageContentSource), 'Registry mirrors.'),
    sshKey: optional(localReference, 'A Secret whose key id_rsa.pub may log in to nodes.'),
    additionalTrustBundle: optional(
      localReference,
      'A ConfigMap whose key ca-bundle.crt holds CAs for nodes to trust.',
    ),
    addOns: only('BuiltIn', optional(addOns, 'What the operator runs on the nodes, besides the network plugin.')),
    olm: only('BuiltIn', optional(olm, 'Runs OLM v1 for the guest, with these catalogs and extensions.', 'off')),
    guestManifests: field.only(
      'BuiltIn',
      optional(
        z.array(localReference),
        'ConfigMaps whose entries are manifests to keep in the cluster, such as its network plugin.',
      ),
    ),
    nodeSelector: optional(field.stringMap, 'The management nodes that control plane pods may run on.', 'any node'),
    tolerations: optional(z.array(toleration), 'Taints of management nodes that control plane pods tolerate.'),
    autoscaling: optional(autoscaling, 'Settings of the cluster autoscaler, which runs while a pool has autoScaling.'),
    autoNode: optional(autoNode, "Runs Karpenter, which launches nodes for the guest's pods."),
    pausedUntil,
    ...dayTwoFields,
  },
  `capabilities channel controlPlaneRelease fips infrastructureAvailabilityPolicy
   labels monitoring olmCatalogPlacement operatorConfiguration updateService`,
);
