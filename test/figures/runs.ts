import { parseDamage } from '../../hal/model/damage.ts';
import { openRig } from '../../hal/open-rig.ts';
import { buildArchive } from '../../src/archive/build.ts';
import { adapt } from '../../src/runs/adapt.ts';

let built = null;

/** A full-size map of about 21,000 cells, from a short search. */
export function fullArchive() {
  built ??= buildArchive({ evaluations: 2_000_000, workers: 1 });
  return built;
}

/** A real run on the simulated arm, with its archive. */
export async function simulatedRun(damage, options = {}) {
  const archive = await fullArchive();
  const rig = await openRig('sim');
  try {
    await rig.setDamage(parseDamage(damage));
    return { run: await adapt(rig, { archive, target: { x: 0, y: 0.62 }, ...options }), archive };
  } finally {
    await rig.close();
  }
}
