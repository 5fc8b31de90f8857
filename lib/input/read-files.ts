import { closeSync, openSync, readSync } from 'node:fs';
import { LIMITS } from './limits';
import { type Input, parseText } from './parse-text';

const STANDARD_INPUT = '-';

/** What problems call the file at a path. */
export const fileLabel = (path: string): string => (path === STANDARD_INPUT ? '<stdin>' : path);

const CURES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file: check the path',
  EISDIR: 'this is a folder: name the files in it',
  EACCES: 'the file may not be read: check its permissions',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'the file is neither UTF-8 nor UTF-16: save it as UTF-8',
};

function readChunk(descriptor: number, chunk: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, chunk);
    } catch (error) {
      // A pipe that another program set to non-blocking has nothing yet.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

/** Reads until just past the limit, so that an endless stream is refused too. */
function readBounded(path: string): Buffer {
  const descriptor = path === STANDARD_INPUT ? 0 : openSync(path, 'r');
  const chunk = Buffer.allocUnsafe(64 * 1024);
  const chunks: Buffer[] = [];
  try {
    for (let total = 0, length = -1; length !== 0 && total <= LIMITS.bytes; total += length) {
      length = readChunk(descriptor, chunk);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
    }
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
  return Buffer.concat(chunks);
}

/** Windows PowerShell redirects output as UTF-16. */
function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8';
  // Joined files have a byte order mark at the start of each part.
  return new TextDecoder(encoding, { fatal: true })
    .decode(bytes)
    .replace(/\r\n?/g, '\n')
    .replace(/^\ufeff/gm, '');
}

function readFile(path: string): Input {
  const file = fileLabel(path);
  const refused = (code: string, message: string): Input => ({
    documents: [],
    problems: [{ severity: 'error', code, file, path: '', message }],
  });
  let text: string;
  try {
    const bytes = readBounded(path);
    if (bytes.length > LIMITS.bytes)
      return refused('input-too-large', `the file is larger than ${LIMITS.bytes / 2 ** 20} MiB: split it`);
    text = decode(bytes);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    return refused(code === 'ENOENT' || code === 'EISDIR' ? 'no-such-file' : 'unreadable-file', CURES[code] ?? message);
  }
  return parseText(text, file);
}

/** The objects of YAML or JSON files, with every problem that reading them met. */
export function readFiles(paths: readonly string[]): Input {
  const inputs = paths.map(readFile);
  return {
    documents: inputs.flatMap(({ documents }) => documents),
    problems: inputs.flatMap(({ problems }) => problems),
  };
}
