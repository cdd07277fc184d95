import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { distance } from '../../base/plane.ts';
import { applyDamage, PAPER_DAMAGES, parseDamage } from '../../hal/model/damage.ts';
import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import { createStrategy } from '../../src/adapt/index.ts';
import { controllerAt } from '../../src/archive/archive.ts';
import { fixture } from '../support/cli.ts';
import { archive, target } from './arms.ts';

const notebook = Papa.parse(readFileSync(fixture('notebook-trials-40.csv'), 'utf8').trim(), {
  header: true,
  dynamicTyping: true,
}).data;

test.each([...PAPER_DAMAGES.keys()])("mboa repeats the notebook's trials under damage %i", (damage) => {
  const strategy = createStrategy('mboa', { archive, target: { x: 0, y: 0.62 } });
  const trials = notebook.filter((trial) => trial.damage === damage);
  expect(trials).not.toHaveLength(0);
  for (const trial of trials) {
    const { controller } = strategy.ask();
    const position = tipPosition(
      archive.geometry,
      applyDamage(parseDamage(String(damage)), controller.map(angleOfGene)),
    );
    expect(distance(position, trial)).toBeLessThan(1e-9);
    strategy.tell({ controller, position });
  }
});

describe('after one measurement, the acquisition follows the closed form', () => {
  const settings = { kappa: 0.7, rho: 0.2, noiseVariance: 0.1 };
  const intact = (elite) => ({ x: archive.x[elite], y: archive.y[elite] });
  const position = { x: -0.1, y: 0.3 };
  const s = (Math.sqrt(5) * distance(intact(10), intact(25))) / 0.2;
  const k = (1 + s + (s * s) / 3) * Math.exp(-s);
  const mean = -distance(intact(25), target) + (k / 1.1) * (distance(intact(10), target) - distance(position, target));
  const variance = 1 - (k * k) / 1.1;

  test.each([
    ['mboa', mean + 0.7 * variance],
    ['mboa-ucb', mean + 0.7 * Math.sqrt(variance)],
  ])('%s', (name, expected) => {
    const history = [{ controller: controllerAt(archive, 10), position }];
    expect(k).toBeGreaterThan(0.01);
    expect(createStrategy(name, { archive, target, settings, history }).promise().values[25]).toBeCloseTo(expected, 12);
  });
});
