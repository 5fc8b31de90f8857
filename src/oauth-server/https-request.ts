import { request, type RequestOptions } from 'node:https';

const TIMEOUT_MS = 10_000;
const MAX_BODY_BYTES = 1 << 20;

export interface HttpsResponse {
  readonly status: number;
  readonly headers: [name: string, value: string][];
  readonly body: string;
}

/** One request, bounded in time and size. Node's `fetch` can be given neither a CA nor a client certificate. */
export function httpsRequest(url: string | URL, options: RequestOptions, body?: string): Promise<HttpsResponse> {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { signal: AbortSignal.timeout(TIMEOUT_MS), ...options }, (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_BODY_BYTES) chunks.push(chunk);
        else response.destroy(new Error(`The answer of ${new URL(url).host} is over ${MAX_BODY_BYTES} bytes`));
      });
      response.on('error', reject).on('end', () => {
        const headers = Object.entries(response.headersDistinct).flatMap(([name, values = []]) =>
          values.map((value): [string, string] => [name, value]),
        );
        resolve({ status: response.statusCode ?? 0, headers, body: Buffer.concat(chunks).toString() });
      });
    });
    outgoing.on('error', reject).end(body);
  });
}

type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: unknown },
) => Promise<Response>;

/** As much of `fetch` as an OpenID client uses: bodies are forms, and redirects are not followed. */
export function fetchWith(options: RequestOptions): Fetch {
  return async (url, { method, headers, body }) => {
    const response = await httpsRequest(url, { ...options, method, headers }, body ? String(body) : undefined);
    return new Response(response.body || null, response);
  };
}
