import { valueAt } from '../util/json';
import type { KindName } from './kinds';
import { DEFAULT_CLUSTER_NETWORK, DEFAULT_SERVICE_NETWORK, DEFAULT_ISSUER_URL } from './defaults';

/** A CEL rule over `spec`, which the API server checks on each write. */
export interface AdmissionRule {
  readonly rule: string;
  readonly message: string;
  readonly fieldPath?: string;
  /** It also runs at creation, where `oldSelf` has no value. */
  readonly optionalOldSelf?: boolean;
}

export interface ImmutableField {
  /** Below `spec`. */
  readonly path: string;
  /** The default. Setting the field to it does not count as a change. */
  readonly unset: unknown;
  /** For a list: compare only this field of each item. */
  readonly each?: string;
  /** A value that may be left, and never taken again. */
  readonly mayLeave?: string;
}

/** Changing one of these would lose a built-in cluster's data, tokens or nodes. */
export const IMMUTABLE_FIELDS: Readonly<Partial<Record<KindName, readonly ImmutableField[]>>> = {
  HostedCluster: [
    { path: 'platform.type', unset: '' },
    { path: 'controllerAvailabilityPolicy', unset: 'HighlyAvailable', mayLeave: 'SingleReplica' },
    { path: 'infraID', unset: '' },
    { path: 'clusterID', unset: '' },
    { path: 'issuerURL', unset: DEFAULT_ISSUER_URL },
    { path: 'serviceAccountSigningKey.name', unset: '' },
    { path: 'publishing.edge', unset: 'Operator' },
    { path: 'networking.clusterNetwork', unset: [DEFAULT_CLUSTER_NETWORK], each: 'cidr' },
    { path: 'networking.serviceNetwork', unset: [DEFAULT_SERVICE_NETWORK], each: 'cidr' },
    { path: 'networking.apiServer.advertiseAddress', unset: '' },
    { path: 'networking.apiServer.port', unset: 6443 },
    { path: 'etcd.managed.storage.persistentVolume.storageClassName', unset: '' },
  ],
  NodePool: [
    { path: 'clusterName', unset: '' },
    { path: 'platform.type', unset: '' },
  ],
};

export function immutableValue(spec: object, { path, unset, each }: ImmutableField): unknown {
  const value = valueAt(spec, path.split('.'));
  return (each && Array.isArray(value) ? value.map((item) => valueAt(item, [each])) : value) ?? unset;
}

/** CEL for a field that may be absent at any depth. */
export function celField(root: string, { path, unset, each }: ImmutableField): string {
  const steps = path.split('.');
  const present = steps.map((_step, index) => `has(${root}.${steps.slice(0, index + 1).join('.')})`).join(' && ');
  return `(${present} ? ${root}.${path}${each ? `.map(item, item.${each})` : ''} : ${JSON.stringify(unset)})`;
}

/** CEL that holds if the test does for each entry `s` of `services`, whose strategy is written `$`. */
export function forEachService(test: string): string {
  return `!has(self.services) || self.services.all(s, ${test.replaceAll('$', 's.servicePublishingStrategy')})`;
}

const serviceRule = (test: string, message: string): AdmissionRule => ({
  rule: forEachService(test),
  message,
  fieldPath: '.services',
});

const RULES: Readonly<Partial<Record<KindName, readonly AdmissionRule[]>>> = {
  HostedCluster: [
    {
      rule: `!has(self.services) || ['APIServer', 'OAuthServer', 'Konnectivity', 'Ignition'].all(name, self.services.exists_one(s, s.service == name))`,
      message: 'APIServer, OAuthServer, Konnectivity and Ignition each need exactly one entry',
      fieldPath: '.services',
    },
    serviceRule(
      `has($.nodePort) == ($.type == 'NodePort') && (!has($.route) || $.type == 'Route') && (!has($.loadBalancer) || $.type == 'LoadBalancer')`,
      'a strategy may have only the options of its type, and NodePort needs nodePort.address',
    ),
    serviceRule(
      `!has($.route) || !has($.route.hostname) || self.services.exists_one(o, has(o.servicePublishingStrategy.route) && has(o.servicePublishingStrategy.route.hostname) && o.servicePublishingStrategy.route.hostname.lowerAscii() == $.route.hostname.lowerAscii())`,
      'two services have the same hostname, and letter case does not count: give each its own',
    ),
    serviceRule(
      `!has(oldSelf.services) || oldSelf.services.all(o, o.service != s.service || o.servicePublishingStrategy.type == $.type)`,
      'the type of a strategy cannot be changed, as nodes would lose their way in: create a new cluster',
    ),
    {
      rule: '!has(self.serviceAccountSigningKey) || has(self.issuerURL)',
      message: 'is required with serviceAccountSigningKey: set it to where the public key is hosted',
      fieldPath: '.issuerURL',
    },
  ],
  NodePool: [
    {
      rule: '!has(self.replicas) || !has(self.autoScaling)',
      message: 'replicas and autoScaling are both set: remove one',
    },
    {
      rule: '!has(self.autoScaling) || self.autoScaling.min <= self.autoScaling.max',
      message: 'min is above max: lower it',
      fieldPath: '.autoScaling',
    },
  ],
};

/** The rules that hold on every platform. A HostedControlPlane has none: only the operator writes it. */
export function admissionRules(kind: KindName): AdmissionRule[] {
  const immutable = (IMMUTABLE_FIELDS[kind] ?? []).map((field) => ({
    rule: `${celField('self', field)} == ${celField('oldSelf', field)}${field.mayLeave ? ` || ${celField('oldSelf', field)} == '${field.mayLeave}'` : ''}`,
    message: `cannot be changed${field.mayLeave ? ` to ${field.mayLeave}` : ''}: put it back, or create a new ${kind}`,
    fieldPath: `.${field.path}`,
  }));
  return [...immutable, ...(RULES[kind] ?? [])];
}
