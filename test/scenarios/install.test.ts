import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import { packagePath } from '../../platform/package.ts';
import { fixture, scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { until } from '../support/until.ts';

const run = promisify(execFile);

describe.skipIf(lacks('npm', 'tar'))('the packed package, with only its declared dependencies beside it', () => {
  const cwd = scratch();
  const { bin, exports, dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const main = join(cwd, 'package', bin.limber);
  const archive = ['--archive', fixture('notebook-map-40.csv')];

  beforeAll(async () => {
    const { stdout } = await run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', cwd], {
      cwd: packagePath(),
    });
    await run('tar', ['xzf', stdout.trim().split('\n').at(-1)], { cwd });
    for (const name of Object.keys(dependencies)) {
      const link = join(cwd, 'node_modules', name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(packagePath('node_modules', name), link);
    }
  });

  it.each(Object.keys(BUILT_IN_RIGS))('recovers an arm on %s', async (rig) => {
    const { stdout } = await run(main, ['adapt', '--rig', rig, '--damage', '3', '--json', ...archive], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ status: 'recovered', rig });
  });

  it('has its types, and serves the dashboard and the API page', async () => {
    expect(existsSync(join(cwd, 'package', exports['.'].types))).toBe(true);
    const service = run(main, ['serve', '--port', '0', '--json', ...archive], { cwd });
    onTestFinished(() => service.child.kill() && service.catch(() => {}));
    let printed = '';
    service.child.stdout.on('data', (text) => {
      printed += text;
    });
    await until(() => expect(printed).toContain('}'));
    const { url } = JSON.parse(printed);
    const [, script] = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/);
    for (const path of [script, '/docs']) expect((await fetch(new URL(path, url))).status).toBe(200);
  });
});
