import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fixture, limber, limberJson, scratch, startLimber } from '../support/cli.ts';
import { until } from '../support/until.ts';

const NOTEBOOK = fixture('notebook-map-40.csv');
const SMALL = ['--evaluations', '5e4', '--grid-size', 30];

describe('limber map', () => {
  it('builds an archive with no colliding elite, which survives conversion there and back', async () => {
    const [built, packed, back] = ['built.csv', 'packed.csv.gz', 'back.csv'].map((name) => join(scratch(), name));
    const { cells, meanPerformance, settings } = await limberJson(
      'map',
      'build',
      ...SMALL,
      '--seed',
      3,
      '--out',
      built,
    );
    expect(settings).toMatchObject({ evaluations: 50_000, seed: 3, allowCollisions: false });
    expect(await limberJson('map', 'info', built)).toMatchObject({
      cells,
      meanPerformance,
      gridSize: 30,
      colliding: 0,
    });
    await limber('map', 'convert', built, '--out', packed);
    await limber('map', 'convert', packed, '--out', back);
    expect(readFileSync(back, 'utf8')).toBe(readFileSync(built, 'utf8'));
  });

  it("tells how many of the notebook's elites collide", async () => {
    const { stdout, stderr } = await limber('map', 'info', NOTEBOOK);
    expect(stdout).toMatch(/Elites +992\n/);
    expect(stderr).toContain('103 of 992 rows collide');
  });

  it("builds for a rig's geometry, and asks for that rig when the file is read without it", async () => {
    const [rig, out] = ['rig.json', 'map.csv'].map((name) => join(scratch(), name));
    const geometry = { links: [0.4, 0.3, 0.2, 0.1] };
    writeFileSync(rig, JSON.stringify({ servos: { driver: 'sim' }, tracker: { driver: 'sim' }, geometry }));
    await limber('map', 'build', '--rig', rig, ...SMALL, '--out', out);
    expect(await limberJson('map', 'info', out, '--rig', rig)).toMatchObject({ joints: 4, armLength: 1, gridSize: 30 });
    expect(await limber('map', 'info', out)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Name the rig'),
    });
  });

  it('refuses a name that it cannot write before it builds', async () => {
    const { status, stderr } = await limber(
      'map',
      'build',
      '--evaluations',
      '1e10',
      '--out',
      join(scratch(), 'map.txt'),
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining('.csv or .csv.gz')]);
  });

  it('never converts a file onto itself, under any of its names', async () => {
    const [file, link] = ['map.csv', 'link.csv'].map((name) => join(scratch(), name));
    copyFileSync(NOTEBOOK, file);
    symlinkSync(file, link);
    for (const out of [file, link]) {
      const { status, stderr } = await limber('map', 'convert', file, '--out', out);
      expect([status, stderr]).toEqual([2, expect.stringContaining('would replace the input')]);
    }
    expect(readFileSync(file, 'utf8')).toBe(readFileSync(NOTEBOOK, 'utf8'));
  });

  it('writes nothing when it is interrupted', async () => {
    const out = join(scratch(), 'map.csv');
    const { child, output, ended } = startLimber(['map', 'build', '--evaluations', '2e8', '--out', out]);
    await until(() => expect(output.stderr).toContain('%'));
    child.kill('SIGINT');
    expect((await ended).status).toBe(130);
    expect(existsSync(out)).toBe(false);
  });
});
