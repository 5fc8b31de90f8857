import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { normalizeHost } from '../../../../../lib/api/addresses';
import type { Cache, CertificateSigningRequest } from '../../../../runtime';
import type { NodeSummary } from './summary';

export const CLIENT_SIGNER = 'kubernetes.io/kube-apiserver-client-kubelet';
export const SERVING_SIGNER = 'kubernetes.io/kubelet-serving';

const NODE_USER_PREFIX = 'system:node:';
const SUBJECT_ALTERNATIVE_NAME = '2.5.29.17';
const KEY_USAGES = ['digital signature', 'key encipherment'];

export interface Membership {
  nodes: Pick<Cache<NodeSummary>, 'get' | 'list'>;
  isJoining(username: string): boolean;
}

type RequestSpec = CertificateSigningRequest['spec'];

/** Why a kubelet's certificate request may not be approved now, or nothing if it may. */
export function objectionTo(spec: RequestSpec, membership: Membership): string | undefined {
  let request: x509.Pkcs10CertificateRequest;
  let names: x509.JsonGeneralName[];
  try {
    request = parse(Buffer.from(spec.request, 'base64').toString());
    names = request
      .getExtensions(SUBJECT_ALTERNATIVE_NAME)
      .flatMap(({ rawData }) => new x509.SubjectAlternativeNameExtension(rawData).names.toJSON());
  } catch {
    return 'the request cannot be read';
  }

  const [user = '', ...otherUsers] = request.subjectName.getField('CN');
  const groups = request.subjectName.getField('O');
  if (!user.startsWith(NODE_USER_PREFIX) || otherUsers.length > 0 || groups.join() !== 'system:nodes') {
    return 'the subject is not that of a node';
  }
  const serving = spec.signerName === SERVING_SIGNER;
  const purpose = serving ? 'server auth' : 'client auth';
  if (spec.usages?.filter((usage) => !KEY_USAGES.includes(usage)).join() !== purpose)
    return `it is not for ${purpose} alone`;
  if (!serving && names.length > 0) return 'a client certificate may hold no host names';

  const name = user.slice(NODE_USER_PREFIX.length);
  const node = membership.nodes.get(name);
  if (!serving && membership.isJoining(spec.username ?? '')) return objectionToJoining(name, node);
  if (spec.username !== user) return `${spec.username} is neither ${name} nor a machine that is joining a NodePool`;
  if (!node) return `there is no node ${name}`;
  return serving ? objectionToHosts(names, node, membership.nodes.list()) : undefined;
}

// With several blocks, the signer might read another one than we do.
function parse(pem: string): x509.Pkcs10CertificateRequest {
  const body = /^\s*-----BEGIN CERTIFICATE REQUEST-----([A-Za-z0-9+/=\s]+)-----END CERTIFICATE REQUEST-----\s*$/.exec(
    pem,
  );
  return new x509.Pkcs10CertificateRequest(new Uint8Array(Buffer.from(body?.[1] ?? '', 'base64')));
}

function objectionToJoining(name: string, node: NodeSummary | undefined): string | undefined {
  if (node) return `a node ${name} has joined already: if this machine replaces it, delete that Node`;
  return /^(localhost($|\.)|$)/.test(name) ? 'the machine has no host name of its own' : undefined;
}

function objectionToHosts(names: x509.JsonGeneralName[], node: NodeSummary, all: NodeSummary[]): string | undefined {
  if (names.length === 0) return 'it names no host';
  const has = ({ facts }: NodeSummary, host: string): boolean => facts.addresses.map(normalizeHost).includes(host);
  const created = ({ metadata }: NodeSummary): string => metadata.creationTimestamp ?? '';
  // A node reports its own addresses, so a working node that was there first keeps its claim.
  const rivals = all.filter((other) => other !== node && other.facts.ready && created(other) <= created(node));
  for (const { type, value } of names) {
    const host = normalizeHost(value);
    if ((type !== 'dns' && type !== 'ip') || !has(node, host)) return `${value} is not an address of the node`;
    const rival = rivals.find((other) => has(other, host));
    if (rival) return `${value} belongs to the node ${rival.metadata.name}`;
  }
  return undefined;
}
