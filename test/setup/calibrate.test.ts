import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../platform/package.ts';
import { limber, limberJson } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { until } from '../support/until.ts';
import { emulate, rigFile, settingsIn, watching } from './bench.ts';

const crooked = (feedback) => ({
  servos: { driver: 'line', port: 'virtual' },
  tracker: { driver: 'line', port: 'virtual' },
  geometry: { links: [0.3, 0.3] },
  settleMs: 0,
  virtual: { feedback, joints: [{ zero: 4 }, { zero: -6, direction: -1 }] },
});
const TRUTH = ['--zeros', '4,-6', '--reversed', 1, '--stops', '90,-80:70'];
const SAVED = [{ zero: 4 }, { zero: -6, direction: -1, min: -80, max: 70 }];

async function emulated(context, feedback) {
  const bench = await emulate(context, rigFile(crooked(feedback)));
  const path = rigFile(bench.rig);
  return { bench, path, rig: ['--rig', path, '--enable', '--at-rest'] };
}

/** Runs a verb on a terminal of socat's making, and gives each answer once its question has come. */
async function converse(args, answers) {
  const command = [process.execPath, packagePath('dist/bin/limber.js'), ...args].join(' ');
  const socat = spawn('socat', ['stdio', 'system:exec $VERB,pty,stderr,setsid,ctty'], {
    env: { ...process.env, VERB: command },
  });
  const ended = once(socat, 'close');
  let screen = '';
  socat.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  for (const [question, answer] of answers) {
    await until(() => expect(screen).toContain(question));
    screen = '';
    socat.stdin.write(answer);
  }
  await ended;
  return screen;
}

describe.concurrent.skipIf(lacks('socat'))('on an arm without feedback', () => {
  test('calibrate drives the arm to its new rest pose, so that the next verb starts with no jump', async (context) => {
    const { bench, path, rig } = await emulated(context, false);
    const before = readFileSync(path, 'utf8');
    expect(await limber('calibrate', '--rig', path, ...TRUTH)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/would jump.*--enable/),
    });
    expect(readFileSync(path, 'utf8')).toBe(before);

    expect((await limber('calibrate', ...rig, ...TRUTH)).stderr).toContain('each may jump as torque comes on');
    expect(settingsIn(path)).toMatchObject({ calibrated: true, joints: SAVED });
    expect(await bench.type('look')).toMatchObject({ joints: [0, 0], torque: false });
    const { sights } = await watching(bench, 'jog', ...rig, '--joint', 0, '--by', 0, '--hold', 0.5);
    expect(sights.some(({ torque }) => torque)).toBe(true);
    expect(sights.flatMap(({ joints }) => joints).every((angle) => angle === 0)).toBe(true);
  });

  test('a person at a terminal finds the reversed servo and jogs the arm straight', async (context) => {
    const { bench, path } = await emulated(context, false);
    const screen = await converse(
      ['calibrate', '--rig', path, '--enable'],
      [
        ['Stops in degrees', 'far\r'],
        ['Stops in degrees', '90, -80:70\r'],
        ['rest pose (0°, 0°)?', 'y\r'],
        ['clockwise, seen from above?', 'y\r'],
        ['Joint 0 is at 0°', '40\r'],
        ['Joint 0 is at 0°', '4\r'],
        ['Joint 0 is at 4°', '\r'],
        ['clockwise, seen from above?', 'n\r'],
        ['Joint 1 is at 0°', '6\r'],
        ['Joint 1 is at 6°', '\r'],
      ],
    );
    expect(screen).toContain('Next: limber register');
    expect(settingsIn(path).joints).toMatchObject(SAVED);
    expect(await bench.type('look')).toMatchObject({ joints: [0, 0], torque: false });
  });

  test('a calibration that is given up halfway parks where the unchanged file expects the arm', async (context) => {
    const { bench, path, rig } = await emulated(context, false);
    const endOfInput = '\x04';
    await converse(
      ['calibrate', ...rig, '--reversed', 1, '--stops', 90],
      [
        ['Joint 0 is at 0°', '4\r'],
        ['Joint 0 is at 4°', '\r'],
        ['Joint 1 is at 0°', endOfInput],
      ],
    );
    expect(settingsIn(path).calibrated).toBe(false);
    expect(await bench.type('look')).toMatchObject({ joints: [-4, -6], torque: false });
  });

  test('jog wants the rest pose confirmed, holds the joint to be seen, and parks', async (context) => {
    const { bench, path, rig } = await emulated(context, false);
    const unconfirmed = await limber('jog', '--rig', path, '--enable', '--joint', 0, '--to', 8);
    expect(unconfirmed).toMatchObject({ status: 2, stderr: expect.stringContaining('--at-rest') });
    const { stdout, sights } = await watching(bench, 'jog', ...rig, '--joint', 0, '--to', 8);
    expect(stdout).toContain('went back to rest');
    expect(Math.max(...sights.map(({ joints }) => joints[0]))).toBe(4);
    expect(await bench.type('look')).toMatchObject({ joints: [-4, -6], torque: false });
  });
});

describe.concurrent('on an arm with feedback', () => {
  test.skipIf(lacks('socat'))('jog leaves a joint where it went, and --here reads the zeros', async (context) => {
    const { bench, path, rig } = await emulated(context, true);
    expect(await limberJson('jog', ...rig, '--joint', 1, '--by', 3)).toMatchObject({ servoDegrees: -3 });
    expect(await limber('jog', ...rig, '--joint', 1, '--to', 16)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('±15°'),
    });
    expect((await bench.type('look')).joints).toEqual([0, -3]);

    await bench.type('rest');
    await limberJson('calibrate', '--rig', path, '--here', ...TRUTH.slice(2));
    expect(settingsIn(path).joints).toMatchObject(SAVED);
    await bench.type('jam 1');
    const jammed = await limber('jog', ...rig, '--joint', 1, '--to', 30);
    expect(jammed).toMatchObject({ status: 3, stderr: expect.stringContaining('jammed at 0°, short of 30°') });
  });

  test.each([
    ['past an obstacle that only the other joint could avoid', 80, /every path that it tried has a collision/],
    ['past a stop', 200, /outside its stops/],
  ])('jog refuses to go %s, and never turns torque on', async (_, to, why) => {
    const keepOuts = [{ x: { min: 0.35, max: 0.45 }, y: { min: 0.35, max: 0.45 } }];
    const path = rigFile({
      ...crooked(true),
      geometry: { links: [0.3, 0.3], keepOuts },
      calibrated: true,
      virtual: {},
    });
    const { status, stderr } = await limber('jog', '--rig', path, '--enable', '--joint', 0, '--to', to, '--trace');
    expect([status, stderr]).toEqual([1, expect.stringMatching(why)]);
    expect(stderr).not.toMatch(/ENABLE|MOVE/);
  });

  test('a fitted frame outlives new stops but not a new zero; a declared one and the comments outlive both', async () => {
    const known = { ...crooked(true), calibrated: true };
    const [fitted, declared] = [{ rotation: 3, error: 0.001 }, { rotation: 3 }].map((frame) =>
      rigFile({ ...known, frame }),
    );
    expect((await limberJson('calibrate', '--rig', fitted, '--stops', '±70', '--zeros', '0 0')).frameRemoved).toBe(
      false,
    );
    for (const path of [fitted, declared]) await limberJson('calibrate', '--rig', path, '--zeros', '1,5; -2°');
    expect(settingsIn(fitted)).toMatchObject({ joints: [{ zero: 1.5, max: 70 }, { zero: -2 }] });
    expect([fitted, declared].map((path) => settingsIn(path).frame)).toEqual([undefined, { rotation: 3 }]);
    expect(readFileSync(fitted, 'utf8')).toContain('# The arm by the window');
  });

  test.each([
    [['--zeros', '4,-6', '--reversed', 1], /needs --stops/],
    [[...TRUTH, '--zeros', 4], /a zero for each of the 2 joints, found 1/],
    [[...TRUTH, '--reversed', 2], /no joint 2/],
    [[...TRUTH, '--stops', '40:10'], /MIN:MAX/],
    [[...TRUTH, '--stops', '10:40'], /rest angle within the stops/],
  ])('calibrate %j saves nothing, and says why', async (flags, why) => {
    const path = rigFile(crooked(true));
    expect(await limber('calibrate', '--rig', path, ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(why),
    });
    expect(settingsIn(path)).toEqual(crooked(true));
  });
});
