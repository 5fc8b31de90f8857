import * as z from 'zod';
import { block, localReference, optional } from './fields';

/** As upstream reads them, an empty string is the same as none. */
const setting = z.string().max(4096);

export const proxy = block(
  'ProxyConfiguration',
  {
    httpProxy: optional(setting, 'The proxy for http:// URLs, such as http://proxy.example.com:3128.'),
    httpsProxy: optional(setting, 'The proxy for https:// URLs, and for the public endpoints of the control plane.'),
    noProxy: optional(
      setting,
      "Comma-separated domains, addresses and CIDRs to reach directly. The cluster's own networks and names are added.",
    ),
    trustedCA: optional(
      localReference,
      "A ConfigMap whose key ca-bundle.crt holds the proxy's CAs, for nodes to trust.",
    ),
  },
  'readinessEndpoints',
);
