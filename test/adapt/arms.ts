import { Random } from '../../base/random.ts';
import { BenchArm, recover } from '../../bench/support/recovery-arm.ts';
import { parseDamage } from '../../hal/model/damage.ts';
import { DEFAULT_GEOMETRY } from '../../hal/model/geometry.ts';
import { createStrategy } from '../../src/adapt/index.ts';
import { readArchive } from '../../src/archive/files.ts';
import { fixture } from '../support/cli.ts';

export const archive = await readArchive(fixture('notebook-map-40.csv'));
export const target = { x: 0.25, y: 0.35 };

/** Has 2 mm of noise and 1° of bias unless `options` say otherwise. */
export function armWith(damage, { geometry = DEFAULT_GEOMETRY, seed = 1, ...options } = {}) {
  return new BenchArm(geometry, new Random(seed, damage), {
    damage: parseDamage(damage, geometry.links.length),
    ...options,
  });
}

export function run(name, arm, { afterTrial, ...options } = {}) {
  const all = { archive, target, tolerance: 0.01, geometry: arm.geometry, ...options };
  const strategy = createStrategy(name, all);
  return { ...recover(strategy, arm, all, afterTrial), strategy };
}
