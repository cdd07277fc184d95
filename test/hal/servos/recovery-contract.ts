import { describe, expect, onTestFinished, test } from 'vitest';
import { distance, radians } from '../../../base/plane.ts';
import { BUILT_IN_RIGS } from '../../../hal/built-in-rigs.ts';
import { assembleRig } from '../../../hal/open-rig.ts';
import { describeRig } from '../../../hal/rig-file.ts';
import { buildArchive } from '../../../src/archive/build.ts';
import { adapt } from '../../../src/runs/adapt.ts';

const TARGET = { x: 0, y: 0.58 };

/** Runs on an enabled rig, and checks against the arm itself that a first miss was made good. */
export async function expectRecovery(rig, arm) {
  const archive = await buildArchive({ geometry: rig.geometry, evaluations: 300_000, workers: 1 });
  const run = await adapt(rig, { archive, target: TARGET });
  expect(run.status).toBe('recovered');
  expect(run.trials[0].distance).toBeGreaterThan(0.1);
  expect(distance(arm.tip(), TARGET)).toBeLessThan(0.055);
  return run;
}

/** A built-in rig recovers through the real rig and run loop. `changes` are keys of a rig file, to make it quick. */
export function recoveryContract(name, changes = { speed: 1440 }) {
  async function connected(prepare = (_arm) => {}) {
    const { rig, bench } = await assembleRig(describeRig({ ...BUILT_IN_RIGS[name], ...changes }));
    onTestFinished(() => rig.close());
    prepare(bench.arm);
    await rig.connect();
    await rig.enable({ atRest: true });
    return { rig, arm: bench.arm };
  }

  describe(`${name} recovers`, () => {
    test('from a locked servo, which stays where it was locked', async () => {
      const { rig, arm } = await connected();
      await rig.lock(2, radians(45));
      await expectRecovery(rig, arm);
      expect(Math.abs(arm.jointAngles()[2] - radians(45))).toBeLessThan(radians(1));
    });

    test('from a jam that the host was not told about, which it reports if it can see it', async () => {
      const { rig, arm } = await connected((arm) => {
        arm.turn(2, radians(45));
        arm.jammed.add(2);
      });
      const jams = new Set();
      rig.on('jam', (joint) => jams.add(joint));
      await expectRecovery(rig, arm);
      expect([...jams]).toEqual(rig.parts.servos.abilities.feedback ? [2] : []);
      expect(rig.state).toBe('ready');
    });
  });
}
