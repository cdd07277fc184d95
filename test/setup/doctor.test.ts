import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { uniformGeometry } from '../../hal/model/geometry.ts';
import { VirtualArm } from '../../hal/virtual/arm.ts';
import { VirtualBus } from '../../hal/virtual/bus/bus.ts';
import { fixture, limber, limberJson, scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { behindPty } from '../support/pty.ts';
import { emulate, findingOf, problemsOf, rigFile, watching } from './bench.ts';

const SHORT_ARM = {
  servos: { driver: 'line', port: 'virtual' },
  tracker: { driver: 'line', port: 'virtual' },
  geometry: { links: [0.15, 0.15, 0.15, 0.15] },
  settleMs: 0,
};

async function report(settings, ...flags) {
  const { status, stdout } = await limber('doctor', '--rig', rigFile(settings), ...flags, '--json');
  return { status, ...JSON.parse(stdout) };
}

// Probes mostly wait for silence, so they run beside the doctor's checks.
describe.concurrent.skipIf(lacks('socat'))('limber ports --probe', () => {
  test.for([
    ['mock-serial', 'line'],
    ['mock-firmata', 'firmata'],
    ['mock-dynamixel2', 'dynamixel2', '--driver', 'dynamixel2'],
    ['mock-feetech', 'feetech'],
  ])('a probe knows %s and moves nothing, and the printed rig drives it', async ([name, driver, ...flags], context) => {
    const bench = await emulate(context, name);
    const before = await bench.type('turn 1 20');
    expect(await limberJson('ports', '--probe', bench.servos, ...flags)).toMatchObject({ role: 'servos', driver });
    expect(await bench.type('look')).toEqual(before);
    await bench.type('rest');
    const rig = ['--rig', rigFile(bench.rig), '--enable', '--at-rest'];
    expect(await limberJson('jog', ...rig, '--joint', 2, '--to', 5, '--hold', 0)).toMatchObject({ degrees: 5 });
    expect((await bench.type('look')).joints[2]).toBe(driver === 'firmata' ? 0 : 5);
  });
});

describe.concurrent('limber doctor', () => {
  test('--move names swapped and dead joints, and a latency longer than the file says', async () => {
    const joints = [{}, { servo: 2 }, { servo: 1 }, { jammed: true }];
    const virtual = { joints, feedback: false, tracker: { latencyMs: 600, units: 'mm', mirror: true } };
    const found = await report({ ...SHORT_ARM, virtual }, '--move', '--enable', '--at-rest');
    expect(found.status).toBe(1);
    expect(problemsOf(found).map(({ check, found }) => `${check} ${found}`)).toEqual([
      'joint 1 swapped: its servo turns joint 2',
      'joint 2 swapped: its servo turns joint 1',
      'joint 3 dead: the marker stayed still',
      expect.stringMatching(/^tracker latency \d+ ms/),
    ]);
    expect(Number.parseInt(findingOf(found, 'tracker latency').found, 10)).toBeGreaterThan(450);
    expect(findingOf(found, 'tracker noise').found).toMatch(/^(0\.[89]|1)[\d.]* mm RMS/);
  });

  test('--move names a jam that the servo reports, and goes on', async () => {
    const virtual = { joints: [{ jammed: true }, {}], tracker: {} };
    const found = await report({ ...SHORT_ARM, geometry: { links: [0.3, 0.3] }, virtual }, '--move', '--enable');
    expect(findingOf(found, 'joint 0')).toMatchObject({ status: 'problem', found: 'its servo reports a jam' });
    expect(findingOf(found, 'joint 1').status).toBe('ok');
    expect(findingOf(found, 'tracker latency').found).toMatch(/\d ms/);
  });

  test('--move leaves an uncalibrated arm alone if it is far from straight', async () => {
    const virtual = { joints: [{}, { zero: 80 }, {}, {}] };
    const found = await report({ ...SHORT_ARM, virtual }, '--move', '--enable');
    expect(problemsOf(found)).toMatchObject([
      { found: expect.stringMatching(/Joint 1 reads 80°, so nothing was moved/) },
    ]);
  });

  test.skipIf(lacks('socat'))('never turns torque on without both --move and --enable', async (context) => {
    const bench = await emulate(context, 'mock-serial');
    const rig = ['--rig', rigFile(bench.rig)];
    const [checked, refused] = [
      await watching(bench, 'doctor', ...rig, '--enable'),
      await watching(bench, 'doctor', ...rig, '--move'),
    ];
    expect(checked).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No problem found. Nothing was moved'),
    });
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('Add --enable') });
    expect([...checked.sights, ...refused.sights].some(({ torque }) => torque)).toBe(false);
  });

  test('sees, with no move, that the tracker was knocked after its frame was set', async () => {
    const found = await report({ ...SHORT_ARM, calibrated: true, frame: 'arm', virtual: { tracker: { rotation: 4 } } });
    expect(problemsOf(found)).toMatchObject([{ check: 'tip position', found: expect.stringMatching(/4\d(\.\d)? mm/) }]);
  });

  test('warns of a slow and noisy tracker', async () => {
    const tracker = { ...SHORT_ARM.tracker, samples: 10 };
    const virtual = { tracker: { rate: 5, noise: 0.012 } };
    const found = await report({ ...SHORT_ARM, tracker, frame: 'arm', virtual });
    expect(found.status).toBe(0);
    expect(findingOf(found, 'tracker rate')).toMatchObject({
      status: 'warning',
      remedy: expect.stringContaining('timeoutMs'),
    });
    expect(findingOf(found, 'tracker noise')).toMatchObject({
      status: 'warning',
      remedy: expect.stringContaining('samples'),
    });
  });

  test('reports a hidden marker, and does not move blind', async () => {
    const found = await report({ ...SHORT_ARM, virtual: { tracker: { glitch: 'hidden' } } }, '--move', '--enable');
    expect(problemsOf(found)).toMatchObject([{ check: 'tracker', found: expect.stringContaining('hidden') }]);
    expect(findingOf(found, 'motion').found).toBe('not tried');
  });

  test('reports both ports when neither exists', async () => {
    const port = (name) => ({ driver: 'line', port: join(scratch(), name) });
    const found = await report({ servos: port('arm'), tracker: port('eye') });
    expect(found.status).toBe(3);
    expect(problemsOf(found)).toMatchObject([
      { check: 'servos', found: expect.stringContaining('arm does not exist') },
      { check: 'tracker', found: expect.stringContaining('eye does not exist') },
    ]);
  });

  test('gives the line of a misspelt key', async () => {
    const path = join(scratch(), 'rig.yaml');
    writeFileSync(path, 'servos: { driver: sim }\ntracker: { driver: sim }\nsped: 3\n');
    const { status, stdout } = await limber('doctor', '--rig', path);
    expect(status).toBe(2);
    expect(stdout).toMatch(/PROBLEM {2}rig file.*\n.*line 3.*Did you mean "speed"/);
  });

  test('holds an archive against the geometry', async () => {
    const archive = ['--archive', fixture('notebook-map-40.csv')];
    expect((await limberJson('doctor', '--rig', 'sim', ...archive)).ok).toBe(true);
    const sim = { driver: 'sim' };
    const found = await report({ servos: sim, tracker: sim, geometry: { links: Array(8).fill(0.1) } }, ...archive);
    expect(problemsOf(found)).toMatchObject([{ check: 'archive', found: expect.stringContaining('another arm') }]);
  });
});

test.skipIf(lacks('socat'))(
  'limber doctor names a shared ID, a missing one, a stranger and a latched error',
  async () => {
    const bus = new VirtualBus(new VirtualArm(uniformGeometry()), {
      driver: 'feetech',
      ids: [1, 2, 3, 3, 5, 6, 7, 20],
    });
    const { path } = await behindPty(bus);
    bus.servos[5][0].latch('overload');
    const tracker = { driver: 'line', port: join(scratch(), 'none') };
    const found = await report({ servos: { driver: 'feetech', port: path }, tracker });
    expect(found.status).toBe(3);
    expect(findingOf(found, 'bus').remedy).toContain('ID 20');
    expect(problemsOf(found).slice(0, -1)).toMatchObject([
      { check: 'joint 2', found: expect.stringContaining('shared by two servos') },
      { check: 'joint 3', found: 'no answer' },
      { check: 'joint 5', found: 'it has latched overload' },
      { check: 'joint 7', found: 'no answer' },
    ]);
  },
);
