import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../base/random.ts';
import { randomElite } from '../../bench/support/recovery-arm.ts';
import { uniformGeometry } from '../../hal/model/geometry.ts';
import { createStrategy } from '../../src/adapt/index.ts';
import { STRATEGY_NAMES } from '../../src/api/strategies.ts';
import { eliteCount } from '../../src/archive/archive.ts';
import { archive, armWith, run, target } from './arms.ts';

const straight = Array(8).fill(0.5);
const isController = (genes) => genes.length === 8 && genes.every((gene) => gene >= 0 && gene <= 1);
const firstElites = (count) => ({
  ...archive,
  genes: archive.genes.slice(0, 8 * count),
  x: archive.x.slice(0, count),
  y: archive.y.slice(0, count),
  performance: archive.performance.slice(0, count),
});

describe.each(STRATEGY_NAMES)('%s', (name) => {
  test('proposes the same whether it was asked along the way, only told, or given a history', () => {
    const arm = armWith('8', { wild: 0.1, unseen: 0.1 });
    const options = { archive, target, tolerance: 0.01, seed: 3 };
    const asked = createStrategy(name, options);
    const told = createStrategy(name, options);
    const history = [];
    for (let step = 0; step < 32; step++) {
      const { controller } = asked.ask();
      const observation = step === 4 ? { controller, position: null, missing: 'refused' } : arm.execute(controller);
      for (const strategy of [asked, told]) strategy.tell(observation);
      history.push(observation);
    }
    const next = asked.ask();
    expect(asked.ask()).toEqual(next);
    expect(told.ask()).toEqual(next);
    expect(createStrategy(name, { ...options, history }).ask()).toEqual(next);
  });

  test.each([0, 2])('never repeats a refused controller, after %i measurements', (measured) => {
    const strategy = createStrategy(name, { archive, target });
    const arm = armWith('3');
    for (let trial = 0; trial < measured; trial++) strategy.tell(arm.execute(strategy.ask().controller));
    const refused = new Set();
    for (let refusal = 0; refusal < 50; refusal++) {
      const { controller } = strategy.ask();
      refused.add(controller.join());
      strategy.tell({ controller, position: null, missing: 'refused' });
    }
    expect(refused.size).toBe(50);
  });

  test('gets away from a wall that it was not told of, well before 50 refusals', () => {
    const geometry = { ...archive.geometry, keepOuts: [{ x: { min: 0.12, max: 1 }, y: { min: -1, max: 1 } }] };
    const arm = armWith('none', { geometry });
    const strategy = createStrategy(name, { archive, target });
    let refusals = 0;
    for (let measured = false; refusals < 50 && !measured; refusals++) {
      const observation = arm.execute(strategy.ask().controller);
      measured = observation.position !== null;
      strategy.tell(observation);
    }
    expect(refusals).toBeLessThan(30);
  });

  test('gives a valid controller whatever it was told', () => {
    const gene = fc.oneof(fc.constantFrom(0, 0.5, 1), fc.double({ min: 0, max: 1, noNaN: true }));
    const coordinate = fc.oneof(fc.double({ min: -1, max: 1, noNaN: true }), fc.constantFrom(0, 620, -1e300));
    const point = fc.record({ x: coordinate, y: coordinate });
    const controller = fc.oneof(fc.constant(straight), fc.array(gene, { minLength: 8, maxLength: 8 }));
    const observation = fc.record({ controller, position: fc.option(point, { freq: 5 }) });
    fc.assert(
      fc.property(fc.array(observation, { maxLength: 6 }), point, (history, target) => {
        const strategy = createStrategy(name, { archive, target, history, settings: { effort: 0.2 } });
        expect(strategy.ask().controller).toSatisfy(isController);
        expect(strategy.belief?.().probability ?? 0).toBeLessThanOrEqual(1);
      }),
      { numRuns: 40 },
    );
  });

  test('copes with a history of 600 observations', () => {
    const arm = armWith('3');
    const random = new Random(1);
    const history = Array.from({ length: 600 }, () => arm.execute(randomElite(archive, random)));
    expect(createStrategy(name, { archive, target, history }).ask().controller).toSatisfy(isController);
  });

  test('works from an archive of one elite', () => {
    expect(run(name, armWith('none'), { archive: firstElites(1) }).trials).toBeGreaterThan(0);
  });
});

test.each(STRATEGY_NAMES.filter((name) => name !== 'random'))(
  '%s first tries the elite that looks most promising',
  (name) => {
    const strategy = createStrategy(name, { archive, target });
    const { values } = strategy.promise();
    expect(values).toHaveLength(eliteCount(archive));
    const best = values.indexOf(Math.max(...values));
    expect(strategy.ask().controller).toEqual([...archive.genes.slice(8 * best, 8 * best + 8)]);
  },
);

test.each(['mboa', 'random', 'mboa-position'])(
  '%s, kept to the archive, says so when every elite was refused',
  (name) => {
    const strategy = createStrategy(name, { archive: firstElites(3), target, settings: { archiveOnly: true } });
    for (let elite = 0; elite < 3; elite++)
      strategy.tell({ controller: strategy.ask().controller, position: null, missing: 'refused' });
    expect(() => strategy.ask()).toThrow(expect.objectContaining({ code: 'refused' }));
  },
);

test('random follows its seed', () => {
  const first = (seed) => createStrategy('random', { archive, target, seed }).ask().controller;
  expect(first(1)).toEqual(first(1));
  expect(first(1)).not.toEqual(first(2));
});

test('visual-servo closes in on the target despite an offset joint', () => {
  expect(run('visual-servo', armWith('offset:3:30'))).toMatchObject({ status: 'recovered' });
});

describe('bad input', () => {
  test.each([
    ['mboa2', {}, /strategy "mboa2".*mboa-ucb/],
    ['mboa', { archive: Promise.resolve(archive) }, /archive: expected an archive/],
    ['mboa', { archive: firstElites(0) }, /holds no elite/],
    ['mboa', { target: { x: Number.NaN, y: 0 } }, /target\.x/],
    ['mboa', { tolerance: 5 }, /in metres/],
    ['mboa', { settings: { kapa: 1 } }, /kapa/],
    ['mboa', { geometry: uniformGeometry(6) }, /archive's 8 joints/],
    ['mboa', { history: [{ controller: [0.5], position: target }] }, /history\[0\].*8 joints/],
  ])('bad options for %s are refused, naming the cause (%#)', (name, options, cause) => {
    expect(() => createStrategy(name, { archive, target, ...options })).toThrow(cause);
  });

  test.each([
    [{ controller: straight.with(2, 45), position: target }, /controller\.2/],
    [{ controller: straight, position: { x: 0, y: Infinity } }, /position\.y/],
    [{ controller: straight }, /position/],
    [{ controller: straight, position: target, missing: 'refused' }, /has a position/],
  ])('the observation %j is refused, and changes nothing', (observation, cause) => {
    const strategy = createStrategy('mboa-position', { archive, target });
    const before = strategy.ask();
    expect(() => strategy.tell(observation)).toThrow(cause);
    expect(strategy.ask()).toEqual(before);
  });
});
