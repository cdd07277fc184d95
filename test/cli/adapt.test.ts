import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { point } from '../../src/cli/arguments.ts';
import { fixture, limber, limberJson, scratch, startLimber } from '../support/cli.ts';
import { until } from '../support/until.ts';

const archive = ['--archive', fixture('notebook-map-40.csv')];

function virtualRig(more = '') {
  const path = join(scratch(), 'bench.yaml');
  const devices = 'servos: { driver: line, port: a }\ntracker: { driver: line, port: b, latencyMs: 0 }\nvirtual: {}';
  writeFileSync(path, `${devices}\ncalibrated: true\nsettleMs: 0\n${more}`);
  return path;
}

describe('limber adapt', () => {
  it("repeats the notebook's trials, stores them, and replays and exports them", async () => {
    const run = await limberJson('adapt', '--strategy', 'MBOA', '--damage', '5', ...archive);
    const rows = readFileSync(fixture('notebook-trials-40.csv'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(',').map(Number));
    const expected = rows
      .filter(([damage]) => damage === 5)
      .map((row) => row.slice(4).map((value) => expect.closeTo(value, 9)));
    expect(run.trials.map(({ position, distance }) => [position.x, position.y, distance])).toEqual(expected);
    expect(await limberJson('runs', 'show', run.id)).toEqual(run);
    expect(await limberJson('runs', 'list')).toMatchObject([{ id: run.id, trialCount: expected.length }]);
    expect(await limberJson('runs', 'replay', 'last')).toMatchObject({ repeats: true });
    expect((await limber('runs', 'export', run.id)).stdout.trim().split('\n')).toHaveLength(expected.length + 1);
  });

  it('carries what it learned from one target to the next', async () => {
    const runs = await limberJson(
      'adapt',
      '--damage',
      'Stuck:2:45°',
      '--target',
      '-0.2,0.4',
      '--target',
      '0.2, 0.4',
      '--tolerance',
      '0.01',
      ...archive,
    );
    expect(runs).toMatchObject([
      { status: 'recovered', target: { x: -0.2 } },
      { status: 'recovered', continueFrom: runs[0].id, inherited: runs[0].trials.length },
    ]);
    expect(runs[1].trials.length).toBeLessThan(runs[0].trials.length);
    expect(await limberJson('runs', 'replay', runs[1].id)).toMatchObject({ repeats: true });
    const next = await limberJson('adapt', '--continue-from', 'last', '--target', '0,0.5', ...archive);
    expect(next).toMatchObject({ damage: 'stuck:2:45', continueFrom: runs[1].id, trials: [{ number: 1 }] });
  });

  it.each([
    [1, /Not recovered in 1 trial/, ['--damage', '3', '--max-trials', '1']],
    [2, /Units are metres/, ['--target', '20,40']],
    [2, /numbered 0 to 13/, ['--damage', '14']],
    [2, /expected one of .*mboa/, ['--strategy', 'magic']],
    [2, /built-in rigs are sim/, ['--rig', 'mock']],
    [2, /ends in .html/, ['--report', 'rig.yaml']],
    [2, /Add --enable/, ['--rig', virtualRig('frame: arm')]],
    [2, /neither registered nor declared/, ['--rig', virtualRig(), '--enable']],
  ])('exits with %i and says %s', async (status, words, options) => {
    const result = await limber('adapt', ...archive, ...options);
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(words)]);
  });

  it('exits with 3 when the port is not there', async () => {
    const path = join(scratch(), 'rig.yaml');
    writeFileSync(path, `servos: { driver: line, port: ${path}.tty }\ntracker: { driver: push }`);
    expect(await limber('adapt', '--rig', path)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('rig.yaml.tty'),
    });
  });

  it.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('leaves a run that can be resumed after %s in mid-move', async (signal) => {
    const rig = virtualRig('frame: arm\nspeed: 2');
    const { child, output, ended } = startLimber([
      'adapt',
      '--rig',
      rig,
      '--enable',
      '--trace',
      '--target',
      '0.3,0.3',
      ...archive,
    ]);
    await until(() => expect(output.stderr).toMatch(/run-[\s\S]*servos > .*MOVE/));
    child.kill(signal);
    const { status, stderr } = await ended;
    if (signal !== 'SIGKILL')
      expect([status, stderr]).toEqual([130, expect.stringMatching(/MOVE[\s\S]*servos > .*STOP/)]);
    const run = await limberJson('runs', 'show', 'last');
    expect(run).toMatchObject({ status: 'interrupted', trials: [{ position: null }] });

    const resumed = await limberJson(
      'adapt',
      '--resume',
      run.id,
      '--rig',
      virtualRig('frame: arm\nspeed: 900'),
      '--enable',
    );
    expect(resumed).toMatchObject({ status: 'recovered', trials: [{}, { controller: run.trials[0].controller }] });
  });
});

describe('limber campaign', () => {
  it('takes its targets from a table, prints the statistics and writes a row for each run', async () => {
    const [targets, out] = ['targets.csv', 'out.csv'].map((name) => join(scratch(), name));
    writeFileSync(targets, 'X;Y\r\n0,1;0,5\r\n-0,2;0,4\r\n');
    const result = await limberJson(
      'campaign',
      '--targets',
      targets,
      '--strategy',
      'mboa',
      '--strategy',
      'random',
      '--out',
      out,
      ...archive,
    );
    expect(result).toMatchObject({
      status: 'finished',
      total: 56,
      byStrategy: [{ strategy: 'mboa', runs: 28 }, { strategy: 'random' }],
    });
    expect(readFileSync(out, 'utf8').trim().split('\n')).toHaveLength(57);
    expect(await limberJson('campaign', '--resume', result.id)).toEqual(result);
    expect(await limber('campaign', '--resume', result.id, '--seeds', '2')).toMatchObject({ status: 2 });
  });

  it('never writes its results over its targets', async () => {
    const targets = join(scratch(), 'targets.csv');
    writeFileSync(targets, 'x,y\n0.1,0.5\n');
    expect(await limber('campaign', '--targets', targets, '--out', targets, ...archive)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/would replace the input/),
    });
    expect(readFileSync(targets, 'utf8')).toBe('x,y\n0.1,0.5\n');
  });
});

describe('a typed point', () => {
  it.each(['-0.2,0.4', ' -0.2, 0.4 ', '(−0.2, .4)', '-0.2 0.4', '-0,2;0,4'])('%j is read', (text) =>
    expect(point(text)).toEqual({ x: -0.2, y: 0.4 }),
  );
  it.each(['0,2,0,4', '0.2', '0.2,', 'a,b', '0x1,2'])('%j is refused', (text) =>
    expect(() => point(text)).toThrow(/Expected X,Y/),
  );
});
