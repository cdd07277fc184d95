import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const packageRoot = dirname(require.resolve('limber/package.json'));

export const VERSION: string = require('limber/package.json').version;

/** The path of a file in the installed package, wherever the calling code runs from. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}
