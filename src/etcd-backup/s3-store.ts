import { sign, type Credentials } from 'aws4';
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { DEFAULT_S3_REGION } from '../../lib/api/backup';
import type { S3Storage } from '../../lib/api/types.generated';
import type { Store } from './store';

const SILENCE_MS = 120_000;

/** The keys that this program reads back are of its own making, so they hold nothing that XML escapes. */
const elements = (xml: string, tag: string): string[] =>
  [...xml.matchAll(new RegExp(`<${tag}>([^<]*)</${tag}>`, 'g'))].map(([, value = '']) => value);

async function bodyHeaders(file: string): Promise<Record<string, string>> {
  const [sha256, md5] = [createHash('sha256'), createHash('md5')];
  for await (const chunk of createReadStream(file)) for (const hash of [sha256, md5]) hash.update(chunk as Buffer);
  return {
    'Content-Length': `${(await stat(file)).size}`,
    // Buckets with Object Lock insist on it.
    'Content-MD5': md5.digest('base64'),
    'X-Amz-Content-Sha256': sha256.digest('hex'),
  };
}

export function s3Store({ bucket, folder, region = DEFAULT_S3_REGION, endpoint }: S3Storage, keys: Credentials): Store {
  const server = new URL(endpoint ?? `https://s3.${region}.amazonaws.com`);
  const inFolder = folder ? `${folder}/` : '';

  async function send(method: string, target: string, file?: string): Promise<IncomingMessage> {
    const path = `/${bucket}${target}`;
    const unsigned = {
      service: 's3',
      region,
      method,
      host: server.host,
      path,
      headers: file ? await bodyHeaders(file) : {},
    };
    const { headers } = sign(unsigned, keys);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = (server.protocol === 'http:' ? http : https).request(server, { method, path, headers }, resolve);
      request.setTimeout(SILENCE_MS, () => request.destroy(new Error(`it was silent for ${SILENCE_MS} ms`)));
      request.on('error', ({ message }) => reject(new Error(`${server.origin} could not be reached: ${message}`)));
      if (file) pipeline(createReadStream(file), request).catch(reject);
      else request.end();
    });
    if (response.statusCode && response.statusCode < 300) return response;
    const answer = await text(response);
    const reason = [response.statusCode, ...elements(answer, 'Code'), ...elements(answer, 'Message')].join(' ');
    throw new Error(`${server.origin} answered ${method} ${path} with ${reason}`);
  }

  return {
    upload: async (file, name) => void (await text(await send('PUT', `/${inFolder}${name}`, file))),
    download: async (name, file) => pipeline(await send('GET', `/${inFolder}${name}`), createWriteStream(file)),
    remove: async (name) => void (await text(await send('DELETE', `/${inFolder}${name}`))),
    async list(prefix) {
      const found: string[] = [];
      for (let more = true; more;) {
        const query = new URLSearchParams({ 'list-type': '2', prefix: inFolder + prefix });
        if (found.length > 0) query.set('start-after', found.at(-1) ?? '');
        const page = await text(await send('GET', `?${query}`));
        const keysInPage = elements(page, 'Key');
        found.push(...keysInPage);
        more = keysInPage.length > 0 && elements(page, 'IsTruncated')[0] === 'true';
      }
      return found.map((key) => key.slice(inFolder.length));
    },
  };
}
