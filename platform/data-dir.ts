import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where the store and the archive cache live. */
export function dataDirectory(option?: string): string {
  return resolve(option || process.env.LIMBER_DATA_DIR || envPaths('limber', { suffix: '' }).data);
}
