import { noProxyEntries } from '../../api/hostnames';
import { registryMirror } from '../../api/registry-mirrors';
import { asksForMachines } from '../../platforms/requirements';
import { parseAddress, parseCidr } from '../../util/addresses';
import type { ClusterRule, PoolRule } from './rule';

/** Only characters that mean nothing to systemd, a shell or curl's configuration. */
const PROXY_URL = /^http:\/\/((?:[\w.~:-]|%[0-9a-f]{2})+@)?([\w.-]+|\[[0-9a-f:]+\]):\d{1,5}\/?$/i;
const MAX_PROXY_URL_LENGTH = 512;
const DOMAIN = /^(\*?\.)?[\w-]+(\.[\w-]+)*$/;

const isProxyUrl = (url: string): boolean =>
  url.length <= MAX_PROXY_URL_LENGTH && PROXY_URL.test(url) && URL.canParse(url);

export const NODE_ACCESS_RULES: readonly ClusterRule[] = [
  {
    code: 'invalid-proxy',
    summary: 'A proxy is an http:// URL with a port, and noProxy lists domains, addresses and CIDRs.',
    reads: ['configuration'],
    *check({ spec, operator }) {
      const proxy = operator === 'BuiltIn' ? spec.configuration?.proxy : undefined;
      const path = ['spec', 'configuration', 'proxy'];
      for (const field of ['httpProxy', 'httpsProxy'] as const) {
        if (!proxy?.[field] || isProxyUrl(proxy[field])) continue;
        // The value is left out, since it may hold a password.
        const message = `${field} is not a proxy URL: write http://HOST:PORT, or http://USER:PASSWORD@HOST:PORT with both percent-encoded`;
        yield { path: [...path, field], message };
      }
      for (const entry of noProxyEntries(proxy?.noProxy)) {
        if (entry === '*' || DOMAIN.test(entry) || parseAddress(entry) || parseCidr(entry)) continue;
        const message = `"${entry}" is not a domain, an address or a CIDR: write it with no scheme or port`;
        yield { path: [...path, 'noProxy'], message };
      }
    },
  },
  {
    code: 'mirror-not-on-nodes',
    level: 'warning',
    summary: "A mirror keeps its source's repository path, so that nodes can use it.",
    reads: ['imageContentSources'],
    *check({ spec, operator }) {
      if (operator !== 'BuiltIn') return;
      for (const [index, { source, mirrors = [] }] of (spec.imageContentSources ?? []).entries()) {
        if (mirrors.length === 0 || mirrors.some((mirror) => registryMirror(source, mirror))) continue;
        yield {
          path: ['spec', 'imageContentSources', index, 'mirrors'],
          message: `containerd cannot rename repositories, so your own pods still pull from ${source}: use a mirror whose path ends with the source's, and no wildcard`,
        };
      }
    },
  },
];

export const BOOTSTRAP_RULES: readonly PoolRule[] = [
  {
    code: 'bootstrap-unsupported',
    summary: "The pool's machines can read its form of user data.",
    reads: ['bootstrap', 'platform'],
    *check({ spec }) {
      if (spec.bootstrap !== 'CloudInit' || spec.platform.type !== 'Agent' || !asksForMachines(spec)) return;
      yield { path: ['spec', 'bootstrap'], message: 'Agents install only from Ignition: remove bootstrap' };
    },
  },
];
