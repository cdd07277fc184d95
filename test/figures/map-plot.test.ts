import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture, limber, scratch } from '../support/cli.ts';

describe('limber map plot', () => {
  const plot = (...args) => limber('map', 'plot', fixture('notebook-map-40.csv'), ...args);

  test.each([
    [[], '992 elites'],
    [['--target', '-0.2,0.4'], 'distance to (−0.2, 0.4)'],
    [['--damage', '3'], 'joint 2 stuck at 45°'],
  ])('with %j draws "%s"', async (args, words) => {
    const out = join(scratch(), 'map.svg');
    expect(await plot('--out', out, ...args)).toMatchObject({ status: 0 });
    expect(readFileSync(out, 'utf8')).toContain(words);
  });

  test.each([
    [['--out', 'map.pdf'], '.svg or .png'],
    [['--out', 'map.svg', '--damage', 'stuck:8:0'], 'no joint 8'],
    [['--out', 'map.svg', '--tolerance', '5'], 'in metres'],
  ])('with %j names the cause', async (args, cause) => {
    expect(await plot(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});
