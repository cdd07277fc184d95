import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../platform/package.ts';

export const fixture = (name) => packagePath('test/fixtures', name);

/** A new folder that is removed after the test file. */
export const scratch = () => mkdtempSync(join(process.env.LIMBER_DATA_DIR, 'scratch-'));

/** Starts the built CLI. `output` grows as it prints; `ended` resolves to `{ status, stdout, stderr }`. */
export function startLimber(args, options = {}) {
  const child = spawn(process.execPath, [packagePath('dist/bin/limber.js'), ...args.map(String)], options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream]?.setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
  return { child, output, ended };
}

export const limber = (...args) => startLimber(args).ended;

export async function limberJson(...args) {
  const { status, stdout, stderr } = await limber(...args, '--json');
  if (status > 1 || !stdout) throw new Error(`limber ${args.join(' ')} ended with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
