import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { DEFAULT_GEOMETRY, uniformGeometry } from '../../hal/model/geometry.ts';
import { tipPosition } from '../../hal/model/kinematics.ts';
import { describeRig } from '../../hal/rig-file.ts';
import { offsetFrom } from '../../hal/trackers/frame.ts';
import { diagnose } from '../../src/setup/doctor/diagnose.ts';
import { lagOf } from '../../src/setup/doctor/exercise.ts';
import { motionFindings } from '../../src/setup/doctor/joints.ts';

const JOINTS = [0, 1, 2, 3, 4, 5, 6, 7];
const turn = radians(10);

/** The swings of a crooked arm with uneven servos, as a turned tracker of any scale sees them. */
function swingsOf({
  seed = 1,
  gains = {},
  turns = {},
  mirror = false,
  heading = false,
  noise = 0.0005,
  plain = false,
}) {
  const random = new Random(seed);
  const zeros = JOINTS.map(() => radians(random.uniform(-6, 6)));
  const [rotation, scale] = plain ? [0, 1] : [random.uniform(-3, 3), 10 ** random.uniform(-1, 3)];
  const marker = { ahead: random.uniform(-0.01, 0.03), right: 0 };
  const view = ({ x, y }) => {
    const seen = offsetFrom({ x: 0, y: 0 }, rotation, { ahead: scale * y, right: scale * x });
    return mirror ? { x: seen.x, y: -seen.y } : seen;
  };
  const see = (angles) => {
    const facing = angles.reduce((sum, angle) => sum + angle);
    const { x, y } = offsetFrom(tipPosition(DEFAULT_GEOMETRY, angles), facing, marker);
    const centre = { x: x + random.normal(noise), y: y + random.normal(noise) };
    return { ...view(centre), ...(heading && { ahead: view(offsetFrom(centre, facing, { ahead: 0.04, right: 0 })) }) };
  };
  const swings = JOINTS.map((joint) => {
    const real = turns[joint] ?? joint;
    const gain = (gains[joint] ?? 1) * random.uniform(0.97, 1.03);
    return { joint, turn, jammed: false, end: see(zeros.with(real, zeros[real] + gain * turn)) };
  });
  return { pose: JOINTS.map(() => 0), home: see(zeros), doubt: 2 * noise * scale, swings, scale };
}

const diagnosisOf = (bench, known = {}) => diagnose(DEFAULT_GEOMETRY, swingsOf(bench), known);
const faultsOf = (bench) => diagnosisOf(bench).verdicts.filter(({ kind }) => kind !== 'sound');
const reversedOf = (...args) => diagnosisOf(...args).verdicts.flatMap(({ joint, reversed }) => (reversed ? joint : []));
const reversing = (joints) => Object.fromEntries(joints.map((joint) => [joint, -1]));
const seeds = fc.integer({ min: 0, max: 1e6 });
const joints = fc.constantFrom(...JOINTS);

describe('with no frame', () => {
  test('a sound arm has no fault, and shows the scale of its tracker', () => {
    fc.assert(
      fc.property(seeds, fc.boolean(), (seed, mirror) => {
        expect(faultsOf({ seed, mirror })).toEqual([]);
        expect(reversedOf({ seed, mirror })).toEqual([]);
        expect(Math.abs(diagnosisOf({ seed }).scale * swingsOf({ seed }).scale - 1)).toBeLessThan(0.15);
      }),
    );
  });

  test('uneven servos on an arm of 16 joints are not taken for swapped ones', () => {
    const geometry = uniformGeometry(16);
    const pose = geometry.links.map(() => 0);
    fc.assert(
      fc.property(seeds, (seed) => {
        const random = new Random(seed);
        const endOf = (joint) => tipPosition(geometry, pose.with(joint, turn * random.uniform(0.95, 1.05)));
        const swings = pose.map((_, joint) => ({ joint, turn, jammed: false, end: endOf(joint) }));
        const { verdicts } = diagnose(geometry, { pose, home: tipPosition(geometry, pose), doubt: 0.0005, swings }, {});
        expect(verdicts.filter(({ kind }) => kind !== 'sound')).toEqual([]);
      }),
    );
  });

  test('any two swapped servos are named', () => {
    fc.assert(
      fc.property(seeds, fc.subarray(JOINTS, { minLength: 2, maxLength: 2 }), (seed, [a, b]) => {
        expect(faultsOf({ seed, turns: { [a]: b, [b]: a } })).toMatchObject([
          { joint: a, kind: 'swapped', turns: b },
          { joint: b, kind: 'swapped', turns: a },
        ]);
      }),
    );
  });

  test('cables counted from the wrong end are all named', () => {
    expect(faultsOf({ turns: JOINTS.toReversed() }).map(({ turns }) => turns)).toEqual(JOINTS.toReversed());
  });

  test('any dead joint is named, and no other', () => {
    fc.assert(
      fc.property(seeds, joints, (seed, joint) => {
        expect(faultsOf({ seed, gains: { [joint]: 0 } })).toEqual([{ joint, kind: 'dead' }]);
      }),
    );
  });

  test('a weak servo is not taken for swapped cables', () => {
    expect(faultsOf({ gains: { 1: 0.45 } })).toMatchObject([{ joint: 1, kind: 'misscaled' }]);
  });

  test('a joint that drowns in noise is not called dead', () => {
    const kinds = faultsOf({ noise: 0.003 }).map(({ kind }) => kind);
    expect(new Set(kinds)).toEqual(new Set(['faint']));
  });

  test('the joints that disagree with most are reversed, mirrored or not', () => {
    fc.assert(
      fc.property(seeds, fc.subarray(JOINTS, { maxLength: 3 }), fc.boolean(), (seed, reversed, mirror) => {
        expect(reversedOf({ seed, mirror, gains: reversing(reversed) })).toEqual(reversed);
      }),
    );
  });

  test('a camera settles every direction, even if all are reversed', () => {
    fc.assert(
      fc.property(seeds, fc.subarray(JOINTS), (seed, reversed) => {
        const bench = { seed, mirror: true, heading: true, gains: reversing(reversed) };
        expect(reversedOf(bench, { mirror: true })).toEqual(reversed);
      }),
    );
  });
});

describe('the advice', () => {
  const adviceFor = (bench, known, settings = {}) => {
    const devices = { servos: { driver: 'line', port: 'a' }, tracker: { driver: 'line', port: 'b' } };
    return motionFindings(describeRig({ ...devices, ...settings }), diagnosisOf(bench, known));
  };

  test('for an arm that is reversed throughout is to look, and says what to do then', () => {
    const [, directions, mirror] = adviceFor({ gains: reversing(JOINTS) });
    expect(directions).toMatchObject({ status: 'ok', found: 'all joints agree' });
    expect(mirror.remedy).toMatch(/anticlockwise.*--reversed 0,1,2,3,4,5,6,7/);
  });

  test('blames the frame too if every joint goes against it', () => {
    const [, directions] = adviceFor({ plain: true, gains: reversing(JOINTS) }, { frame: 'arm' });
    expect(directions.remedy).toMatch(/--reversed 0,1,2,3,4,5,6,7.*`mirror`/);
  });

  test('keeps the reversed servos that the file knows of, and drops the one that it has wrong', () => {
    const joints = JOINTS.map((joint) => ({ direction: joint === 1 || joint === 2 ? -1 : 1 }));
    const [, directions] = adviceFor({ gains: reversing([2, 5]) }, {}, { joints });
    expect(directions.remedy).toContain('--reversed 1,5`');
  });

  test('for a marker that never moves is one finding', () => {
    const gains = JOINTS.map(() => 0);
    expect(adviceFor({ gains })).toMatchObject([{ status: 'problem', found: 'the marker never moved' }]);
  });
});

test('the latency is found from 10 reports a second, though one comes late', () => {
  const trace = Array.from({ length: 30 }, (_, index) => {
    const at = 5037 + 100 * index;
    return { at, x: Math.min(1, Math.max(0, (at - 5000 - 420) / 1000)), y: 2 };
  });
  trace[11].at += 90;
  expect(lagOf(trace, { x: 0, y: 2 }, { x: 1, y: 2 }, 5000)).toBeCloseTo(420);
});
