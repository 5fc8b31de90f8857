import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { createSecureContext, type SecureContext } from 'node:tls';
import type { Connection, Credentials } from './connection';
import { apiRequests, apiWrites } from './metrics';

const RESOURCE_IN_PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/[^/]+)?\/([^/]+)/;

export class ApiError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}

/** Turns a failure with one of these HTTP status codes into `undefined`. */
export async function ignoreStatus<T>(codes: number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

export interface RequestOptions {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** The request fails once the server has been silent for this long. @default 30000 */
  silenceMs?: number;
  signal?: AbortSignal;
}

const contexts = new WeakMap<Connection, { pem: string; context: SecureContext }>();

/** Node.js would parse the certificates again for each socket, and keep a copy with each. */
function secureContextOf(connection: Connection, { ca, cert, key }: Credentials): SecureContext {
  const [pem, known] = [[ca, cert, key].join(), contexts.get(connection)];
  const context = known?.pem === pem ? known.context : createSecureContext({ ca, cert, key });
  contexts.set(connection, { pem, context });
  return context;
}

/** JSON over kept-alive connections. Bodies go as given: client-node's models would drop fields they do not know. */
export class Transport {
  private readonly protocol: typeof http | typeof https;
  private readonly agent: http.Agent;

  constructor(
    private readonly connection: Connection,
    private readonly userAgent: string,
  ) {
    this.protocol = connection.server.startsWith('http:') ? http : https;
    // By default, every open watch would send a TCP probe each second.
    this.agent = new this.protocol.Agent({
      keepAlive: true,
      keepAliveMsecs: 15_000,
      maxFreeSockets: 8,
      timeout: 30_000,
    });
  }

  /** Resolves with the body still unread, or rejects with an `ApiError`. */
  async open(method: string, path: string, options: RequestOptions = {}): Promise<IncomingMessage> {
    const response = await this.send(method, path, options);
    const code = response.statusCode ?? 0;
    apiRequests.inc({ method, code });
    if (method !== 'GET') apiWrites.inc({ resource: RESOURCE_IN_PATH.exec(path)?.[1] ?? 'other' });
    response.setEncoding('utf8');
    if (code >= 200 && code < 300) return response;
    const retryAfterMs = (Number(response.headers['retry-after']) || 0) * 1000;
    throw new ApiError(code, reasonIn(await text(response)) ?? `${method} ${path} answered ${code}`, retryAfterMs);
  }

  close(): void {
    this.agent.destroy();
  }

  private async send(method: string, path: string, options: RequestOptions): Promise<IncomingMessage> {
    const { query = {}, body, silenceMs = 30_000, signal } = options;
    const url = new URL(this.connection.server.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const { authorization, ...credentials } = await this.connection.credentials();
    // The agent pools sockets by their certificates, so that renewed ones get new sockets.
    const tls = { ...credentials, secureContext: secureContextOf(this.connection, credentials) };
    const payload = body === undefined ? undefined : JSON.stringify(body);
    const headers = {
      accept: options.accept ?? 'application/json',
      'user-agent': this.userAgent,
      ...(authorization && { authorization }),
      ...(payload && {
        'content-type': options.contentType ?? 'application/json',
        'content-length': Buffer.byteLength(payload),
      }),
    };
    return new Promise((resolve, reject) => {
      const request = this.protocol.request(url, { ...tls, method, headers, agent: this.agent, timeout: silenceMs });
      const abort = (): void => void request.destroy(new Error(`${method} ${path} was cancelled`));
      // The `signal` option would stay bound to the socket, which outlives this request.
      signal?.addEventListener('abort', abort);
      request.once('close', () => signal?.removeEventListener('abort', abort));
      request.once('timeout', () => request.destroy(new Error(`${method} ${path} was silent for ${silenceMs} ms`)));
      request.on('error', reject).once('response', resolve);
      if (signal?.aborted) abort();
      else request.end(payload);
    });
  }
}

function reasonIn(body: string): string | undefined {
  try {
    return (JSON.parse(body) as { message?: string }).message;
  } catch {
    // A single health check answers in plain text.
    return /^internal server error: (.{1,400})/.exec(body)?.[1];
  }
}
