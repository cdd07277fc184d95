import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../platform/package.ts';
import { scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';

const run = promisify(execFile);
const pages = [
  'README.md',
  ...readdirSync(packagePath('docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(packagePath(page), 'utf8');
const examplesOf = (page) => [...textOf(page).matchAll(/^ *```(sh|js)\n([\s\S]*?)^ *```/gm)];

/** A folder as a user's would be, with the package installed and the examples copied. */
function userFolder() {
  const cwd = scratch();
  const bin = join(cwd, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(packagePath(), join(cwd, 'node_modules/limber'));
  symlinkSync(packagePath('dist/bin/limber.js'), join(bin, 'limber'));
  cpSync(packagePath('examples'), join(cwd, 'examples'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  return { cwd, env: { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` } };
}

function anchorsOf(page) {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
  return [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
}

describe('the manual', () => {
  it.skipIf(lacks('bash')).each(pages.filter((page) => examplesOf(page).length > 0))(
    '%s has examples that run',
    async (page) => {
      const user = userFolder();
      for (const [, language, code] of examplesOf(page)) {
        const [program, ...options] =
          language === 'sh' ? ['bash', '-eo', 'pipefail', '-c'] : [process.execPath, '--input-type=module', '-e'];
        await expect(run(program, [...options, code], user)).resolves.toBeDefined();
      }
    },
  );

  it.each(pages)('%s has no broken link', (page) => {
    const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
