import { OLM_NAMESPACE } from '../../../../lib/api/names';
import { componentImage } from '../../../../lib/api/releases';
import { ConfigMap, Service, type Container, type Manifest, type PodSpec } from '../../../runtime';
import {
  Mounts,
  PULL_SECRET,
  ROOT_CA,
  Waiting,
  importedName,
  healthProbes,
  toArgs,
  type CertificateSpec,
  type Component,
  type ControlPlane,
  type Flags,
} from '../../framework';
import { CATALOGD, OPERATOR_CONTROLLER, controllerUser, kubeconfigFor, kubeconfigSecret } from './access';

type Controller = typeof CATALOGD | typeof OPERATOR_CONTROLLER;

const SERVING_CERTIFICATE = 'catalogd-serving';
const CATALOG_PORT = 8443;
const HEALTH_PORT = 8081;
const CACHE = '/var/cache';

const settingsName = (name: Controller): string => `${name}-settings`;

export const CONTROLLER_CERTIFICATES: readonly CertificateSpec[] = [
  { name: SERVING_CERTIFICATE, signer: ROOT_CA, commonName: CATALOGD, usages: ['server'], hosts: [CATALOGD] },
  ...[CATALOGD, OPERATOR_CONTROLLER].map((name) => kubeconfigFor(name, controllerUser(name))),
];

/** The controllers read their own name from a token, and never send it. This one is unsigned, and so opens nothing. */
function unsignedToken(name: Controller): string {
  const parts = [{ alg: 'none' }, { sub: controllerUser(name) }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
}

/** In the format of containers-registries.conf(5). A JSON string is also a TOML one. */
export function registriesConf({
  imageContentSources = [],
}: Pick<ControlPlane['spec'], 'imageContentSources'>): string {
  const mirrors = new Map<string, string>();
  for (const { source, mirrors: [mirror] = [] } of imageContentSources) {
    if (mirror && !mirrors.has(source)) mirrors.set(source, mirror);
  }
  const table = ([source, mirror]: [string, string]): string =>
    `[[registry]]\nlocation = ${JSON.stringify(source)}\n[[registry.mirror]]\nlocation = ${JSON.stringify(mirror)}\n`;
  return [...mirrors].map(table).join('');
}

function settings(name: Controller, { spec }: ControlPlane): Manifest {
  const data = { token: unsignedToken(name), namespace: OLM_NAMESPACE, 'registries.conf': registriesConf(spec) };
  return { ...ConfigMap.type, metadata: { name: settingsName(name) }, data };
}

function pod(name: Controller, cp: ControlPlane, own: (mounts: Mounts) => Flags, ports?: Container['ports']): PodSpec {
  const mounts = new Mounts();
  const trusted = cp.spec.additionalTrustBundle?.name;
  const args = toArgs({
    'leader-elect': true,
    'health-probe-bind-address': `:${HEALTH_PORT}`,
    'system-namespace': OLM_NAMESPACE,
    'global-pull-secret': `${OLM_NAMESPACE}/${PULL_SECRET}`,
    'pull-cas-dir': trusted ? mounts.configMap(importedName(trusted), undefined, 'registry-cas') : undefined,
    ...own(mounts),
  });
  const env = [{ name: 'KUBECONFIG', value: mounts.secret(kubeconfigSecret(name), 'kubeconfig') }];
  const fromSettings = (...keys: string[]): object => ({
    name: settingsName(name),
    items: keys.map((key) => ({ key, path: key })),
  });
  return {
    // The guest chooses what is unpacked, so disk and memory have limits.
    volumes: [
      ...mounts.volumes,
      { name: 'identity', configMap: fromSettings('token', 'namespace') },
      { name: 'registries', configMap: fromSettings('registries.conf') },
      { name: 'cache', emptyDir: { sizeLimit: '8Gi' } },
      { name: 'tmp', emptyDir: { sizeLimit: '2Gi' } },
    ],
    containers: [
      {
        name,
        image: componentImage(cp.spec, name),
        args,
        env,
        ports,
        volumeMounts: [
          ...mounts.volumeMounts,
          { name: 'identity', mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', readOnly: true },
          { name: 'registries', mountPath: '/etc/containers', readOnly: true },
          { name: 'cache', mountPath: CACHE },
          { name: 'tmp', mountPath: '/tmp' },
        ],
        resources: { requests: { cpu: '10m', memory: '64Mi' }, limits: { memory: '2Gi' } },
        ...healthProbes(HEALTH_PORT),
      },
    ],
  };
}

const catalogd: Component = {
  name: CATALOGD,
  reloads: [SERVING_CERTIFICATE],
  pod: (cp) =>
    pod(
      CATALOGD,
      cp,
      (mounts) => ({
        'cache-dir': CACHE,
        'catalogs-server-addr': `:${CATALOG_PORT}`,
        'external-address': `${CATALOGD}:${CATALOG_PORT}`,
        'tls-cert': mounts.secret(SERVING_CERTIFICATE, 'tls.crt'),
        'tls-key': mounts.secret(SERVING_CERTIFICATE, 'tls.key'),
        // Off. It would admit the guest's users, who cannot reach it, and nobody else.
        'metrics-bind-address': 0,
      }),
      [{ name: 'catalogs', containerPort: CATALOG_PORT }],
    ),
  objects: (cp) => [
    settings(CATALOGD, cp),
    {
      ...Service.type,
      metadata: { name: CATALOGD },
      spec: { selector: { app: CATALOGD }, ports: [{ name: 'catalogs', port: CATALOG_PORT }] },
    },
  ],
};

const operatorController: Component = {
  name: OPERATOR_CONTROLLER,
  pod: (cp) =>
    pod(OPERATOR_CONTROLLER, cp, (mounts) => ({
      'cache-path': CACHE,
      'catalogd-cas-dir': mounts.configMap(ROOT_CA),
      'feature-gates': 'WebhookProviderOpenshiftServiceCA=false',
    })),
  objects: (cp) => [settings(OPERATOR_CONTROLLER, cp)],
};

export const olmControllers = (guestHasCrds: () => boolean): Component[] =>
  [catalogd, operatorController].map((component) => ({
    ...component,
    enabled: ({ spec }) => spec.olm !== undefined,
    // A standby catalogd would answer with 404, and installed extensions run on while either controller is away.
    highlyAvailableReplicas: 1,
    pod(cp) {
      // Without their CRDs the controllers would exit, and come back only after a growing delay.
      if (cp.deployments.get(component.name) || guestHasCrds()) return component.pod(cp);
      throw new Waiting("waiting for OLM's CRDs in the guest");
    },
  }));
