import { mean, quantile } from 'd3-array';
import { radians } from '../base/plane.ts';
import { DEFAULT_GEOMETRY, uniformGeometry } from '../hal/model/geometry.ts';
import { createStrategy } from '../src/adapt/index.ts';
import type { StrategyName } from '../src/api/strategies.ts';
import type { Archive } from '../src/archive/archive.ts';
import { buildArchive } from '../src/archive/build.ts';
import { printTable } from './support/markdown.ts';
import { type ArmOptions, type Outcome, randomElite, randomFaults } from './support/recovery-arm.ts';
import {
  attempt,
  type Case,
  jointFaults,
  percent,
  RUNS,
  SEED,
  type Setting,
  settings,
  summary,
} from './support/recovery-runs.ts';

const FEWER_RUNS = Math.ceil(RUNS / 2);
const WALL = { x: { min: 0.25, max: 0.4 }, y: { min: -1, max: 1 } };
const archive = await buildArchive({ seed: SEED });

interface Row {
  draw?: Case;
  archive?: Archive;
  run?(strategy: StrategyName, setting: Setting): Outcome;
}

const faultsAnd =
  (options: ArmOptions): Case =>
  (...draw) => ({ ...jointFaults(...draw), ...options });

const ROWS: Record<string, Row> = {
  'no noise, no bias': { draw: faultsAnd({ noise: 0, bias: 0 }) },
  '5 mm of noise': { draw: faultsAnd({ noise: 0.005 }) },
  '3° of bias': { draw: faultsAnd({ bias: 3 }) },
  'one reading in five missing': { draw: faultsAnd({ unseen: 0.2 }) },
  'five faults': { draw: (random, { links }) => ({ damage: randomFaults(random, 5, links.length) }) },
  'targets from uniformly random controllers': {
    run(strategy, setting) {
      const { arm, random } = setting;
      return attempt(strategy, setting, {
        archive,
        target: arm.reachableTarget(() => arm.geometry.links.map(() => random.uniform())),
      });
    },
  },
  'other damage until the first trial is over': {
    run(strategy, setting) {
      const { arm, random } = setting;
      const { damage } = arm;
      const target = setting.nextTarget();
      arm.damage = randomFaults(random, 2, arm.geometry.links.length);
      return attempt(strategy, setting, { archive, target }, () => {
        arm.damage = damage;
      });
    },
  },
  'beside a wall': { archive: await buildArchive({ seed: SEED, geometry: { ...DEFAULT_GEOMETRY, keepOuts: [WALL] } }) },
  '16 joints': { archive: await buildArchive({ seed: SEED, geometry: uniformGeometry(16) }) },
  '`--archive-only`, to 2 cm': {
    run: (strategy, setting) =>
      attempt(strategy, setting, { archive, tolerance: 0.02, settings: { archiveOnly: true } }),
  },
};

function cpuMilliseconds(since: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(since);
  return (user + system) / 1000;
}

function outcomesOf(
  strategy: StrategyName,
  name: string,
  { draw = jointFaults, archive: own = archive, run }: Row,
): Outcome[] {
  return settings(name, draw, own, FEWER_RUNS).map(
    (setting) => run?.(strategy, setting) ?? attempt(strategy, setting, { archive: own }),
  );
}

console.log(`Mean trials to 1 cm (success) with 1–3 faults, ${FEWER_RUNS} runs a row\n`);
printTable(
  ['case', 'mboa-position', 'visual-servo'],
  Object.entries(ROWS).map(([name, row]) => [
    name,
    summary(outcomesOf('mboa-position', name, row)),
    summary(outcomesOf('visual-servo', name, row)),
  ]),
);

/** A joint stuck at 75° or more takes at least 3.2 cm from the arm's reach, unless it is the first. */
const shortened: Case = (random, { links }) => ({
  damage: [
    {
      kind: 'stuck',
      joint: 1 + random.below(links.length - 1),
      value: radians(random.pick([-1, 1]) * random.uniform(75, 90)),
    },
  ],
});
const beyond = settings('out of reach', shortened, archive, FEWER_RUNS).map((setting) => {
  const heading = setting.random.uniform(-1, 1);
  return attempt('mboa-position', setting, {
    archive,
    target: { x: 0.62 * Math.sin(heading), y: 0.62 * Math.cos(heading) },
  });
});
printTable(
  ['targets 3 to 5 cm out of reach', 'mean trials', '90th percentile'],
  [
    [
      `${percent(beyond, ({ status }) => status === 'unreachable')} end as unreachable`,
      mean(beyond, ({ trials }) => trials)?.toFixed(1) ?? '',
      quantile(beyond, 0.9, ({ trials }) => trials)?.toFixed(0) ?? '',
    ],
  ],
);

/** CPU time for a `tell` and an `ask`: over whole runs, or over 48 steps that follow a history. */
function stepTime(strategy: StrategyName, on: Archive, history: number): string {
  const all = settings('step time', jointFaults, on, history ? 1 : 20);
  if (history === 0) {
    const start = process.cpuUsage();
    const steps = all.flatMap((setting) => attempt(strategy, setting, { archive: on }).observations).length;
    return (cpuMilliseconds(start) / steps).toFixed(1);
  }
  const [{ arm, random, nextTarget }] = all;
  const told = Array.from({ length: history }, () => arm.execute(randomElite(on, random)));
  const chooser = createStrategy(strategy, { archive: on, target: nextTarget(), history: told });
  const start = process.cpuUsage();
  for (let step = 0; step < 48; step++) chooser.tell(arm.execute(chooser.ask().controller));
  return (cpuMilliseconds(start) / 48).toFixed(1);
}

const TIMED: [string, Archive, number][] = [
  ['the default archive', archive, 0],
  ['a 600 × 600 archive', await buildArchive({ seed: SEED, gridSize: 600 }), 0],
  ['16 joints', ROWS['16 joints'].archive ?? archive, 0],
  ['after 500 observations', archive, 500],
];
printTable(
  ['CPU time of a step, ms', 'mboa-position', 'mboa'],
  TIMED.map(([name, on, history]) => [name, stepTime('mboa-position', on, history), stepTime('mboa', on, history)]),
);
