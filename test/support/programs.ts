import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findProgram(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** For `describe.skipIf(lacks('socat'))`: says what is missing, and in CI fails instead of skipping. */
export function lacks(...programs) {
  const missing = programs.filter((name) => !findProgram(name));
  if (missing.length === 0) return false;
  if (process.env.CI) throw new Error(`CI must install ${missing.join(', ')}`);
  console.warn(`Skipping tests that need ${missing.join(', ')}`);
  return true;
}
