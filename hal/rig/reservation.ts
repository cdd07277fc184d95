import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { LimberError } from '../../base/errors.ts';
import { tryLock } from '../../platform/process-lock.ts';

/**
 * Keeps other Limber processes from a port before they open it, since opening alone resets some boards, and leaves them
 * a note of who has it. Returns how to give it back.
 */
export function reservePort(port: string, holder: string): () => void {
  const folder = envPaths('limber', { suffix: '' }).temp;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const device = existsSync(port) ? realpathSync(port) : port;
  const lock = join(folder, createHash('sha256').update(device).digest('hex').slice(0, 16));
  const note = `${lock}.txt`;
  const release = tryLock(lock);
  if (!release) {
    const other = existsSync(note) ? readFileSync(note, 'utf8') : 'another process';
    throw new LimberError('busy', `The arm on ${port} is held by ${other}. End that first, or use its REST API.`);
  }
  writeFileSync(note, `${holder} (process ${process.pid}, since ${new Date().toISOString()})`);
  return release;
}
