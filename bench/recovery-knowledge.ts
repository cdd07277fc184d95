import { greatest, mean } from 'd3-array';
import { radians } from '../base/plane.ts';
import type { Damage } from '../hal/model/damage.ts';
import { createStrategy } from '../src/adapt/index.ts';
import type { Observation } from '../src/adapt/strategy.ts';
import type { Belief } from '../src/api/belief.ts';
import { buildArchive } from '../src/archive/build.ts';
import { printTable } from './support/markdown.ts';
import { randomElite } from './support/recovery-arm.ts';
import {
  attempt,
  type Case,
  jointFaults,
  percent,
  RUNS,
  recovered,
  SEED,
  type Setting,
  settings,
} from './support/recovery-runs.ts';

const archive = await buildArchive({ seed: SEED });
const NEXT_TARGETS = 5;

const faultNames = (faults: readonly Pick<Damage[number], 'kind' | 'joint'>[]): string =>
  faults
    .map(({ kind, joint }) => kind + joint)
    .sort()
    .join();
const claims: { stated: number; right: boolean }[] = [];

/** Whether each further target was reached at its first trial. Each run's last belief is checked against the damage. */
function backToWork(setting: Setting): boolean[] {
  const history: Observation[] = [];
  return Array.from({ length: 1 + NEXT_TARGETS }, (_, target) => {
    const outcome = attempt('mboa-position', setting, { archive, history, tolerance: target ? 0.02 : 0.01 });
    history.push(...outcome.observations);
    const belief = outcome.strategy.belief?.();
    if (belief)
      claims.push({ stated: belief.probability, right: faultNames(belief.faults) === faultNames(setting.arm.damage) });
    return recovered(outcome) && outcome.trials === 1;
  }).slice(1);
}

const firstTrials = settings('next targets', jointFaults, archive).map(backToWork);
console.log(`Further targets reached to 2 cm at the first trial, after one recovery from 1–3 faults; ${RUNS} arms\n`);
printTable(
  ['1st', '2nd', '3rd', '4th', '5th', 'all'],
  [
    [
      ...firstTrials[0].map((_, target) => percent(firstTrials, (hits) => hits[target])),
      percent(firstTrials.flat(), Boolean),
    ],
  ],
);

console.log('The belief after each of those runs; right means every faulty joint and its kind, and no other\n');
const EDGES = [0, 0.3, 0.5, 0.7, 0.9, 1];
printTable(
  ['stated probability', 'beliefs', 'mean stated', 'right'],
  EDGES.slice(1).map((high, bin) => {
    const inBin = claims.filter(({ stated }) => stated >= EDGES[bin] && stated < high);
    const stated = `${(100 * (mean(inBin, (claim) => claim.stated) ?? 0)).toFixed(1)}%`;
    return [`${EDGES[bin]}–${high}`, inBin.length, stated, percent(inBin, ({ right }) => right)];
  }),
);

const oneStuck: Case = (random, { links }) => ({
  damage: [{ kind: 'stuck', joint: random.below(links.length), value: radians(random.uniform(-75, 75)) }],
});
const OBSERVERS: Record<string, (setting: Setting) => Belief | undefined> = {
  'its own trials, toward one target after another'(setting) {
    const history: Observation[] = [];
    while (history.length < 5) history.push(...attempt('mboa-position', setting, { archive, history }).observations);
    return createStrategy('mboa-position', {
      archive,
      target: { x: 0, y: 0 },
      history: history.slice(0, 5),
    }).belief?.();
  },
  'its own trials, all toward one target'({ arm, nextTarget }) {
    const strategy = createStrategy('mboa-position', { archive, target: nextTarget(), tolerance: 0.01 });
    for (let trial = 0; trial < 5; trial++) strategy.tell(arm.execute(strategy.ask().controller));
    return strategy.belief?.();
  },
  'random elites'({ arm, random }) {
    const history = Array.from({ length: 5 }, () => arm.execute(randomElite(archive, random)));
    return createStrategy('mboa-position', { archive, target: { x: 0, y: 0 }, history }).belief?.();
  },
};
console.log('One stuck joint, after five observations\n');
printTable(
  ['observations', 'the right joint is named', 'and as stuck, with no other'],
  Object.entries(OBSERVERS).map(([name, observe]) => {
    const named = settings(name, oneStuck, archive).map((setting) => ({
      faults: observe(setting)?.faults ?? [],
      damage: setting.arm.damage,
    }));
    return [
      name,
      percent(
        named,
        ({ faults, damage }) => greatest(faults, ({ probability }) => probability)?.joint === damage[0].joint,
      ),
      percent(named, ({ faults, damage }) => faultNames(faults) === faultNames(damage)),
    ];
  }),
);
