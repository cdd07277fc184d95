import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { hasCode } from '../../base/errors.ts';
import { distance, radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { collides, withinStops } from '../../hal/model/collisions.ts';
import { parseDamage } from '../../hal/model/damage.ts';
import { uniformGeometry } from '../../hal/model/geometry.ts';
import { tipPosition } from '../../hal/model/kinematics.ts';
import { assembleRig } from '../../hal/open-rig.ts';
import { Rig } from '../../hal/rig.ts';
import { loadRigFile } from '../../hal/rig-file.ts';
import { SimServos } from '../../hal/servos/sim.ts';
import { offsetFrom } from '../../hal/trackers/frame.ts';
import { SimTracker } from '../../hal/trackers/sim.ts';
import { VirtualArm } from '../../hal/virtual/arm.ts';
import { register } from '../../src/setup/register.ts';
import { limber, limberJson, scratch } from '../support/cli.ts';
import { edit, settingsIn } from './bench.ts';

// Joint 0's zero is true, or the registered frame would rightly be turned against the virtual arm's.
const ZEROS = [0, 4, -6, 3, 5, -2, -4, 6];
const SCALES = [1.03, 0.96, 1, 1.05, 0.98, 1.02, 0.95, 1.04];
const direction = (joint) => (joint === 3 ? -1 : 1);

/** A rig file as `calibrate` leaves it: the directions are right, the zeros and scales only roughly. */
function roughRig(tracker, virtualTracker, feedback = true) {
  const path = join(scratch(), 'rig.yaml');
  const settings = {
    servos: { driver: 'line', port: 'virtual' },
    tracker: { latencyMs: 0, ...tracker },
    joints: ZEROS.map((_, joint) => ({ direction: direction(joint) })),
    calibrated: true,
    speed: 36_000,
    settleMs: 0,
    virtual: {
      joints: ZEROS.map((zero, joint) => ({ zero, scale: SCALES[joint], direction: direction(joint) })),
      tracker: virtualTracker,
      feedback,
    },
  };
  writeFileSync(path, `# The arm by the window\n${stringify(settings)}`);
  return path;
}

const CAMERA = {
  tilt: 18,
  rotation: 25,
  distortion: -0.2,
  centre: { x: 0.05, y: 0.1 },
  marker: { ahead: 0.03, right: -0.01 },
};
const MIRRORED = { plain: true, units: 'mm', decimals: 1, mirror: true, rotation: -110, centre: { x: -0.7, y: 0.9 } };

describe('limber register', () => {
  test.each([
    [
      'a tilted, turned, distorting camera',
      { driver: 'camera', source: 'virtual', samples: 2 },
      { ...CAMERA, rate: 100 },
    ],
    [
      'a line tracker in mirrored millimetres',
      { driver: 'line', port: 'virtual', samples: 10 },
      { ...MIRRORED, rate: 500 },
    ],
  ])('brings rough zeros and %s to under 3 mm on fresh poses', async (_, tracker, virtualTracker) => {
    const path = roughRig(tracker, virtualTracker);
    const result = await limberJson('register', '--rig', path, '--enable');
    expect(result.error.rms).toBeLessThan(0.003);
    expect(result.frame.mirror).toBe(true);
    expect('lens' in result.frame).toBe(tracker.driver === 'camera');
    expect(readFileSync(path, 'utf8')).toContain('# The arm by the window');

    const file = await loadRigFile(path);
    const { rig, bench } = await assembleRig(file);
    onTestFinished(() => rig.close());
    await rig.connect();
    await rig.enable();
    const lease = rig.claim('test');
    const random = new Random(99);
    const errors = { tracker: [], model: [] };
    while (errors.model.length < 20) {
      // Half of them with a joint locked, so that the last link does not point where the command says.
      if (errors.model.length === 10) await lease.recordDamage(parseDamage('stuck:2:45'));
      const trial = await lease.execute(ZEROS.map(() => random.uniform(0.25, 0.75))).catch((error) => {
        if (!hasCode(error, 'refused')) throw error;
      });
      if (!trial) continue;
      if (errors.model.length >= 10) expect(trial.sent[2]).toBeCloseTo(radians(45));
      errors.tracker.push(distance(trial.position, bench.arm.tip()));
      errors.model.push(distance(trial.position, tipPosition(file.geometry, trial.sent)));
    }
    for (const list of Object.values(errors)) expect(Math.hypot(...list) / Math.sqrt(list.length)).toBeLessThan(0.003);
  });

  test('refuses the mirror image that a camera sees of an arm with every joint reversed', async () => {
    const path = roughRig({ driver: 'camera', source: 'virtual', samples: 1 }, { rate: 100 });
    edit(path, { joints: ZEROS.map((_, joint) => ({ direction: -direction(joint) })) });
    expect(await limber('register', '--rig', path, '--poses', 32, '--enable')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('every joint turns the wrong way'),
    });
    expect(settingsIn(path).frame).toBeUndefined();
  });

  test('parks an arm without feedback at the zeros that it has just saved', async () => {
    const path = roughRig({ driver: 'line', port: 'virtual', samples: 1 }, { rate: 500, noise: 1e-4 }, false);
    const { stderr } = await limber('register', '--rig', path, '--poses', 32, '--enable', '--at-rest', '--trace');
    const lastMove = stderr
      .match(/MOVE [^*]*/g)
      .at(-1)
      .split(' ')
      .slice(-8);
    const { joints } = await loadRigFile(path);
    expect(joints[2].zero).toBeCloseTo(ZEROS[2], 0);
    expect(lastMove.map((hundredths) => hundredths / 100)).toEqual(joints.map(({ zero }) => expect.closeTo(zero, 1)));
  });

  test('leaves the file alone without --enable, with --dry-run, and after a poor fit', async () => {
    const path = roughRig({ driver: 'line', port: 'virtual', samples: 1 }, { rate: 500 });
    const before = readFileSync(path, 'utf8');
    const run = (...options) => limber('register', '--rig', path, '--poses', 32, ...options);
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('--enable') });
    expect(await run('--enable', '--dry-run')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Nothing was saved'),
    });
    expect(await run('--enable', '--max-error', 0.0001)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('at most 0.1 mm'),
    });
    expect(readFileSync(path, 'utf8')).toBe(before);
  });
});

describe('register', () => {
  /** An instant arm with rough zeros. `see` turns the true tip and heading into a sample, or into nothing. */
  async function simulated({ see = (tip) => tip, mount = {}, geometry = uniformGeometry(), ...parts } = {}) {
    const mountings = geometry.links.map((_, servo) => ({
      servo,
      zero: radians(ZEROS[servo % 8] / 2),
      scale: 1,
      ...mount[servo],
    }));
    const arm = new VirtualArm(geometry, mountings);
    const tracker = new SimTracker(arm, 0.0003);
    const read = tracker.read.bind(tracker);
    tracker.read = async (signal) => {
      const sample = see(
        (await read(signal)).samples[0],
        arm.jointAngles().reduce((sum, angle) => sum + angle),
        arm,
      );
      return sample ? { samples: [sample] } : { samples: [], missing: 'The marker is hidden.' };
    };
    const rig = new Rig({ servos: new SimServos(arm), tracker, geometry, frame: null, ...parts });
    await rig.connect();
    await rig.enable();
    return rig;
  }

  const tag = (offset, turn) => (tip, heading) => {
    const centre = offsetFrom(tip, heading, offset);
    return { ...centre, ahead: offsetFrom(centre, heading + radians(turn), { ahead: 0.04, right: 0 }) };
  };

  test('finds the offset of a tag that is stuck on sideways', async () => {
    const { frame, error } = await register(await simulated({ see: tag({ ahead: 0.03, right: 0.01 }, 90) }));
    expect(frame.tag).toEqual({ ahead: expect.closeTo(0.01, 3), right: expect.closeTo(-0.03, 3) });
    expect(error.rms).toBeLessThan(0.001);
  });

  test('records a partial view, and makes up for the poses that were hidden', async () => {
    const see = (tip) => (tip.y > 0.2 && tip.x < 0.3 ? tip : undefined);
    const { frame, poses } = await register(await simulated({ see }));
    expect(poses.fitted + poses.checked).toBeGreaterThanOrEqual(56);
    expect(frame.visible).toEqual({
      x: { min: -0.62, max: expect.closeTo(0.3, 1) },
      y: { min: expect.closeTo(0.2, 1), max: 0.62 },
    });
  });

  test('keeps a 16-joint arm off a wall and within its stops, though its zeros are wrong', async () => {
    const keepOuts = [{ x: { min: 0.2, max: 1 }, y: { min: -1, max: 1 } }];
    const geometry = { ...uniformGeometry(16, 0.9, radians(60)), keepOuts };
    const poses = [];
    const see = (tip, _, arm) => poses.push(arm.jointAngles()) && tip;
    expect((await register(await simulated({ see, geometry }))).error.rms).toBeLessThan(0.001);
    expect(poses.filter((pose) => collides(geometry, pose) || !withinStops(geometry, pose))).toEqual([]);
  });

  test.each([
    ['a reversed joint', { mount: { 2: { scale: -1 } } }, 'doctor --move'],
    [
      'a reversed base under a mirrored tracker',
      { mount: { 0: { scale: -1 } }, see: ({ x, y }) => ({ x, y: -y }) },
      'doctor --move',
    ],
    ['swapped cables', { mount: { 3: { servo: 4 }, 4: { servo: 3 } } }, 'swapped'],
    ['a dead joint', { mount: { 4: { scale: 1e6 } } }, 'joint 4 turns 0 times'],
    ['a crooked tag', { see: tag({ ahead: 0, right: 0 }, 35) }, 'square on the last link'],
    [
      'a marker with no heading beyond the tip',
      { see: (tip, heading) => offsetFrom(tip, heading, { ahead: 0.03, right: 0 }) },
      'mm beyond the tip',
    ],
    ['a frozen tracker', { see: () => ({ x: 1, y: 2 }) }, 'frozen'],
    ['a marker that is never seen', { see: () => undefined }, '0 of the 24 tried. The marker is hidden.'],
  ])('refuses %s, and gives the arm back', async (_, flaw, cause) => {
    const rig = await simulated(flaw);
    await expect(register(rig)).rejects.toMatchObject({ code: 'poor-fit', message: expect.stringContaining(cause) });
    expect(rig.owner).toBeUndefined();
  });

  test('moves nothing while damage is injected, or before the rig is calibrated', async () => {
    const [damaged, rough] = [await simulated(), await simulated({ calibrated: false })];
    await damaged.lock(2, 0.5);
    for (const [rig, cause] of [
      [damaged, 'stuck:2'],
      [rough, 'limber calibrate'],
    ]) {
      const pose = rig.pose();
      await expect(register(rig)).rejects.toThrow(cause);
      expect(rig.pose()).toEqual(pose);
    }
  });

  test('stops at a joint that jams', async () => {
    const rig = await simulated({ see: (tip, _, arm) => arm.jammed.add(5) && tip });
    await expect(register(rig)).rejects.toThrow('Joint 5 jammed');
  });
});
