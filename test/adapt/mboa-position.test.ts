import { mean } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { distance, radians } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import { randomElite } from '../../bench/support/recovery-arm.ts';
import { PAPER_DAMAGES, parseDamage } from '../../hal/model/damage.ts';
import { uniformGeometry } from '../../hal/model/geometry.ts';
import { findElite } from '../../src/adapt/elites.ts';
import { createStrategy } from '../../src/adapt/index.ts';
import { performanceOf } from '../../src/archive/archive.ts';
import { buildArchive } from '../../src/archive/build.ts';
import { archive, armWith, run, target } from './arms.ts';

const EXACT = { noise: 0, bias: 0 };
const TOP = { x: 0, y: 0.62 };
const recover = (arm, options) => run('mboa-position', arm, options);
const observe = (arm, count, random = new Random(7)) =>
  Array.from({ length: count }, () => arm.execute(randomElite(archive, random)));
const beliefAfter = (history) => createStrategy('mboa-position', { archive, target, history }).belief();

/** One run for each of the paper's damages, each to a target of its own. */
function paperRuns(armOptions, options) {
  return PAPER_DAMAGES.map((damage, seed) => {
    const arm = armWith(damage, armOptions);
    const random = new Random(seed);
    return recover(arm, {
      target: arm.reachableTarget(() => randomElite(options?.archive ?? archive, random)),
      ...options,
    });
  });
}

function expectRecovered(outcomes, meanTrials) {
  expect(outcomes.map(({ status }) => status)).toEqual(outcomes.map(() => 'recovered'));
  expect(mean(outcomes, ({ trials }) => trials)).toBeLessThanOrEqual(meanTrials);
}

describe('recovery', () => {
  test.each(PAPER_DAMAGES)("reaches the paper's target in at most three trials under %s", (damage) => {
    expectRecovered([recover(armWith(damage, EXACT), { target: TOP, tolerance: 0.05 })], 3);
  });

  test.each([
    ['2 mm of noise', {}, 3],
    ['5 mm of noise', { noise: 0.005 }, 4],
    ['wild readings', { wild: 0.2 }, 5],
    ['missing readings', { unseen: 0.25 }, 5],
    ['a tracker that is 5 cm off', { defect: { view: ({ x, y }) => ({ x: x + 0.04, y: y - 0.03 }) } }, 4],
  ])('reaches random targets to 1 cm with %s', (_, options, meanTrials) => {
    expectRecovered(paperRuns(options), meanTrials);
  });

  test('recovers when every joint turns the wrong way', () => {
    expectRecovered([recover(armWith([0, 1, 2, 3, 4, 5, 6, 7].map((joint) => `gain:${joint}:-1`).join()))], 4);
  });

  test('reaches a tenth of a millimetre when the tracker is exact', () => {
    expectRecovered(paperRuns({ noise: 0 }, { tolerance: 1e-4 }), 8);
  });

  test('keeps its poses smooth and, once it has a reading, seldom has one refused', () => {
    const observations = paperRuns().flatMap(({ observations: all }) =>
      all.slice(all.findIndex(({ position }) => position)),
    );
    expect(mean(observations, ({ controller }) => performanceOf(controller))).toBeGreaterThan(-0.03);
    expect(observations.filter(({ missing }) => missing).length).toBeLessThan(observations.length / 5);
  });

  test('with archiveOnly, tries nothing but elites', () => {
    const outcomes = paperRuns({}, { tolerance: 0.03, settings: { archiveOnly: true } });
    expectRecovered(outcomes, 4);
    for (const { controller } of outcomes.flatMap(({ observations }) => observations)) {
      expect(findElite(archive, controller)).toBeDefined();
    }
  });

  test.each([
    ['16 joints', uniformGeometry(16, 1.2)],
    [
      'a wall and tight stops',
      { ...uniformGeometry(8, 0.62, radians(80)), keepOuts: [{ x: { min: 0.3, max: 1 }, y: { min: -1, max: 1 } }] },
    ],
  ])('recovers an arm with %s', async (_, geometry) => {
    const archive = await buildArchive({ geometry, evaluations: 100_000, gridSize: 40, workers: 1 });
    expectRecovered(paperRuns({ geometry }, { archive }), 3.6);
  });

  test('finds its way back when the damage has taken the tip out of view', () => {
    const visible = { x: { min: -0.25, max: 0.25 }, y: { min: 0.2, max: 0.7 } };
    const arm = armWith('offset:1:50');
    const execute = arm.execute.bind(arm);
    arm.execute = (controller) => {
      const observation = execute(controller);
      const hidden = observation.position && (Math.abs(observation.position.x) > 0.25 || observation.position.y < 0.2);
      return hidden ? { controller, position: null, missing: 'unseen' } : observation;
    };
    const outcome = recover(arm, { target: { x: 0.05, y: 0.5 }, visible });
    expect(outcome.observations[0].missing).toBe('unseen');
    expectRecovered([outcome], 7);
  });
});

describe('memory', () => {
  test('reaches a further target at the first trial', () => {
    const arm = armWith('stuck:2:45,gain:4:-1');
    expectRecovered([recover(arm, { history: observe(arm, 6), tolerance: 0.02 })], 1);
  });

  test.each([3, 10, 200])('notices new damage after %i observations of the old', (count) => {
    const arm = armWith('stuck:2:45');
    const history = observe(arm, count);
    arm.damage = parseDamage('offset:1:-40');
    const { strategy, ...outcome } = recover(arm, { history });
    expectRecovered([outcome], 4);
    for (const observation of observe(arm, 3)) strategy.tell(observation);
    expect(strategy.belief().faults).toMatchObject([{ kind: 'offset', joint: 1 }]);
  });

  test('one wild reading does not undo what it learned', () => {
    const arm = armWith('stuck:2:45');
    const history = observe(arm, 8);
    history[4].position.x += 0.3;
    expect(beliefAfter(history).faults).toMatchObject([{ kind: 'stuck', joint: 2 }]);
    expectRecovered([recover(arm, { history })], 1);
  });
});

describe('belief', () => {
  test.each([
    ['stuck:2:45', /^joint 2 stuck near 4[3-7]°$/],
    ['offset:4:-30', /^joint 4 offset by about -(2[89]|3[0-2])°$/],
    ['gain:0:-1,gain:3:0.5', /^joint 0 reversed, and joint 3 with a gain near 0\.[45]/],
    ['none', /^no fault$/],
  ])('names %s', (damage, summary) => {
    const belief = beliefAfter(observe(armWith(damage, { bias: 0.3 }), 8));
    expect(belief.summary).toMatch(summary);
    expect(belief.probability).toBeGreaterThan(0.6);
  });

  test.each([0, 1])('cannot tell after %i observations', (count) => {
    expect(beliefAfter(observe(armWith('stuck:3:45'), count)).summary).toMatch(/^cannot tell/);
  });

  test('says when no joint fault explains what it sees', () => {
    const arm = armWith('none', { defect: { view: ({ x, y }) => ({ x: x + 0.2 * y, y: y + 0.05 }) } });
    expect(beliefAfter(observe(arm, 10)).summary).toMatch(/no joint fault explains/);
  });
});

describe('a target out of reach', () => {
  test('ends the run early, at the closest pose', () => {
    // The two links that meet at a right angle span √2 links.
    const outcome = recover(armWith('stuck:3:90', EXACT), { target: TOP });
    expect(outcome.status).toBe('unreachable');
    expect(outcome.trials).toBeLessThanOrEqual(9);
    expect(outcome.trueError).toBeCloseTo((2 - Math.SQRT2) * (0.62 / 8), 2);
  });

  test('far beyond the arm, takes only a few trials', () => {
    const far = { x: 2, y: 1 };
    const outcome = recover(armWith('none'), { target: far });
    expect(outcome).toMatchObject({ status: 'unreachable' });
    expect(outcome.trials).toBeLessThanOrEqual(4);
    expect(outcome.trueError).toBeCloseTo(distance(far, { x: 0, y: 0 }) - 0.62, 2);
  });

  test('is reached after a repair, although the history says that it cannot be', () => {
    const arm = armWith('stuck:3:90');
    const { status, observations: history } = recover(arm, { target: TOP });
    expect(status).toBe('unreachable');
    arm.damage = [];
    expectRecovered([recover(arm, { target: TOP, history })], 5);
  });

  test('is any target, if no joint moves at all', () => {
    const dead = [0, 1, 2, 3, 4, 5, 6, 7].map((joint) => `stuck:${joint}:10`).join();
    expect(recover(armWith(dead), { target: { x: -0.3, y: 0.3 } }).status).toBe('unreachable');
  });

  test('is not claimed of a target at the very edge of what the arm can reach', () => {
    expectRecovered([recover(armWith('stuck:4:45', EXACT), { target: { x: 0, y: 0.575 } })], 5);
  });
});
