#!/usr/bin/env node
import { run } from './run';

// A reader such as `head` may leave early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.stderr.write(`hsc: cannot write the output: ${error.message}\n`);
  process.exit(error.code === 'EPIPE' ? undefined : 1);
});

void run(process.argv.slice(2), {
  out: (text) => process.stdout.write(text),
  err: (text) => process.stderr.write(text),
}).then((code) => {
  process.exitCode = code;
});
