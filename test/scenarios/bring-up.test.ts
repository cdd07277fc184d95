import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { distance, radians } from '../../base/plane.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import { packagePath } from '../../platform/package.ts';
import { edit, emulate, findingOf, problemsOf, rigFile, settingsIn, watching } from '../setup/bench.ts';
import { limberJson, scratch } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';

// Each story knows only what the CLI prints, what a person at the bench sees, and the arm's drawing.

const BENCH = packagePath('examples/rigs/bench.yaml');
const TARGET = { x: 0.1, y: 0.5 };
const TO_TARGET = ['--target', '0.1,0.5', '--tolerance', 0.005];

/** The RMS distance between the measured tip and the drawing's, on poses that `register` never saw. */
async function errorOnFreshPoses(rig) {
  const flags = ['--strategy', 'random', '--max-trials', 10, '--tolerance', 0.001, '--seed', 7];
  const { trials } = await limberJson('adapt', ...rig, ...flags);
  const errors = trials
    .filter(({ position }) => position)
    .map(({ controller, position }) => distance(position, tipPosition(DEFAULT_GEOMETRY, controller.map(angleOfGene))));
  if (errors.length < 8) throw new Error(`Only ${errors.length} poses were seen.`);
  return Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
}

const reversedIn = ({ remedy }) => remedy.match(/--reversed ([\d,]+)/)[1];

describe('from a box of parts to a first recovery', { timeout: 400_000 }, () => {
  test.skipIf(lacks('socat', 'ffmpeg'))('bus servos under a tilted, turned, distorting camera', async (context) => {
    const { expect } = context;
    const bench = await emulate(context, BENCH);
    const path = join(scratch(), 'rig.yaml');
    const rig = ['--rig', path, '--enable'];

    const devices = ['--driver', 'feetech', '--port', bench.servos, '--tracker', 'camera', '--source', bench.tracker];
    expect((await limberJson('init', ...devices, '--out', path)).servos.ids).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    edit(path, { speed: 240, settleMs: 0, 'tracker.samples': 3 });

    const report = await limberJson('doctor', ...rig, '--move');
    const directions = findingOf(report, 'directions');
    expect(directions.found).toBe('reversed: joint 3');
    expect(findingOf(report, 'motion').status).toBe('ok');

    // Straight by eye, which is a degree or two off.
    for (const [joint, off] of [0, 2, -1, 2, -2, 1, 2, -2].entries()) await bench.type(`turn ${joint} ${off}`);
    await limberJson('calibrate', '--rig', path, '--here', '--reversed', reversedIn(directions), '--stops', 90);

    const registration = await limberJson('register', ...rig, '--poses', 40);
    expect(registration.error.rms).toBeLessThan(0.003);
    expect(await errorOnFreshPoses(rig)).toBeLessThan(0.003);
    expect(readFileSync(path, 'utf8')).toContain('# How long the arm sways after a move');

    expect((await limberJson('adapt', ...rig, '--damage', 'stuck:2:45', ...TO_TARGET)).status).toBe('recovered');
    const { joints, tip } = await bench.type('look');
    expect(Math.abs(joints[2] - 45)).toBeLessThanOrEqual(1);
    expect(distance(tip, TARGET)).toBeLessThan(0.01);
  });

  test.skipIf(lacks('socat'))('hobby servos and a line tracker in mirrored millimetres', async (context) => {
    const { expect } = context;
    const tracker = { plain: true, units: 'mm', decimals: 1, mirror: true, rotation: -110, rate: 200 };
    const bench = await emulate(
      context,
      rigFile({
        servos: { driver: 'line', port: 'virtual' },
        tracker: { driver: 'line', port: 'virtual' },
        virtual: {
          feedback: false,
          joints: settingsIn(BENCH).virtual.joints,
          tracker: { ...tracker, centre: { x: -0.7, y: 0.9 } },
        },
      }),
    );
    const path = join(scratch(), 'rig.yaml');
    const rig = ['--rig', path, '--enable', '--at-rest'];

    const devices = ['--driver', 'line', '--port', bench.servos, '--tracker', 'line', '--tracker-port', bench.tracker];
    await limberJson('init', ...devices, '--units', 'mm', '--out', path);
    edit(path, { speed: 720, settleMs: 0, 'tracker.samples': 10 });

    const report = await limberJson('doctor', ...rig, '--move');
    const directions = findingOf(report, 'directions');
    expect(directions.found).toBe('reversed: joint 3');
    expect(findingOf(report, 'motion').status).toBe('ok');

    // Only an eye can tell the mirror from an arm that is reversed throughout.
    expect(findingOf(report, 'mirror').remedy).toContain('--joint 0 --by 10');
    const centred = (await bench.type('look')).joints;
    const { sights } = await watching(bench, 'jog', ...rig, '--joint', 0, '--by', 10, '--hold', 1);
    expect(Math.max(...sights.map(({ joints }) => joints[0]))).toBeGreaterThan(centred[0] + 5);

    // The servos are parked at their centres, so each joint is crooked by its zero.
    const zeros = centred.map((angle, joint) => (joint === 3 ? angle : -angle));
    await limberJson('calibrate', ...rig, '--zeros', zeros, '--reversed', reversedIn(directions), '--stops', 85);
    expect((await bench.type('look')).joints).toEqual([0, 0, 0, 0, 0, 0, 0, 0]);

    expect((await limberJson('register', ...rig)).error.rms).toBeLessThan(0.003);
    expect(await errorOnFreshPoses(rig)).toBeLessThan(0.003);
    expect(problemsOf(await limberJson('doctor', '--rig', path))).toEqual([]);

    // Locked by hand: nothing tells the host. The arm parks afterwards, so the drawing says where the tip was.
    await bench.type('jam 2 45');
    const { status, trials } = await limberJson('adapt', ...rig, ...TO_TARGET);
    expect(status).toBe('recovered');
    const angles = trials.at(-1).controller.map(angleOfGene).with(2, radians(45));
    expect(distance(tipPosition(DEFAULT_GEOMETRY, angles), TARGET)).toBeLessThan(0.01);
  });
});
