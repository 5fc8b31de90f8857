import { createAuthority, issueCertificate } from '../../../src/pki';
import { apiClient } from '../../lab/workers/network-plugin';

export const EXTENSION_PATH = '/apis/example.com/v1';

const SERVER = `
  const { createServer } = await import('node:https');
  const { json } = await import('node:stream/consumers');
  createServer({ cert: process.env.CERT, key: process.env.KEY }, async (request, response) => {
    response.setHeader('content-type', 'application/json');
    if (request.method === 'GET') {
      return response.end(JSON.stringify({ groupVersion: 'example.com/v1', resources: [], note: 'from the worker' }));
    }
    const { apiVersion, kind, request: { uid } } = await json(request);
    const status = { message: 'refused at ' + request.url };
    response.end(JSON.stringify({ apiVersion, kind, response: { uid, allowed: false, status } }));
  }).listen(8443);`;

/** One server on the worker, registered as two admission webhooks and as an aggregated API. */
export async function extensions(nodeAddress: string) {
  const authority = await createAuthority('extensions');
  const hosts = ['extension.default.svc', nodeAddress];
  const { cert, key } = await issueCertificate(authority, { commonName: 'extension', usages: ['server'], hosts });
  const caBundle = btoa(authority.cert);
  const metadata = { name: 'extension', labels: { app: 'extension' } };
  const service = { name: 'extension', namespace: 'default' };
  const env = Object.entries({ CERT: cert, KEY: key }).map(([name, value]) => ({ name, value }));
  const webhook = (name: string, clientConfig: object) => ({
    name: `${name}.example.com`,
    clientConfig: { ...clientConfig, caBundle },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
    matchConditions: [{ name, expression: `request.name == '${name}'` }],
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
  });
  const items = [
    { apiVersion: 'v1', kind: 'Pod', metadata, spec: { hostNetwork: true, containers: [apiClient(SERVER, env)] } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { selector: metadata.labels, ports: [{ port: 443, targetPort: 8443 }] },
    },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata,
      webhooks: [
        webhook('by-service', { service: { ...service, path: '/by-service' } }),
        webhook('by-url', { url: `https://${nodeAddress}:8443/by-url` }),
      ],
    },
    {
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: 'v1.example.com' },
      spec: { group: 'example.com', version: 'v1', groupPriorityMinimum: 100, versionPriority: 100, service, caBundle },
    },
  ];
  return { apiVersion: 'v1', kind: 'List', items };
}
