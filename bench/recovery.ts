import { deviation, max, quantile } from 'd3-array';
import { PAPER_DAMAGES, parseDamage } from '../hal/model/damage.ts';
import { openRig } from '../hal/open-rig.ts';
import type { StrategyName } from '../src/api/strategies.ts';
import { buildArchive } from '../src/archive/build.ts';
import { adapt } from '../src/runs/adapt.ts';
import { printTable } from './support/markdown.ts';
import type { Outcome } from './support/recovery-arm.ts';
import {
  attempt,
  type Case,
  jointFaults,
  millimetres,
  percent,
  RUNS,
  recovered,
  SEED,
  settings,
  summary,
  trialsOf,
} from './support/recovery-runs.ts';
import { UNMODELLED } from './support/recovery-unmodelled.ts';

const STRATEGIES: StrategyName[] = ['mboa-position', 'visual-servo', 'mboa', 'mboa-ucb'];
const HELD_OUT = Object.entries(UNMODELLED);
const OUTSIDE = 'faults outside the model';
const CASES: Record<string, Case> = {
  "the paper's 14 damages": (_random, _geometry, run) => ({
    damage: parseDamage(PAPER_DAMAGES[run % PAPER_DAMAGES.length]),
  }),
  '1–3 random faults': jointFaults,
  [OUTSIDE]: (random, geometry, run) => ({ defect: HELD_OUT[run % HELD_OUT.length][1](random, geometry) }),
  '1–3 faults, one reading in ten wild': (...draw) => ({ ...jointFaults(...draw), wild: 0.1 }),
};

/** The two best strategies get more runs, which their closer comparison needs and their short runs make cheap. */
const runsOf = (strategy: StrategyName): number => (STRATEGIES.indexOf(strategy) < 2 ? 3 * RUNS : RUNS);

const archive = await buildArchive({ seed: SEED });

async function paperExperiment(strategy: StrategyName): Promise<string> {
  const trials: number[] = [];
  const rig = await openRig('sim');
  for (const damage of PAPER_DAMAGES) {
    await rig.setDamage(parseDamage(damage));
    const run = await adapt(rig, { archive, strategy, target: { x: 0, y: 0.62 } });
    if (run.status === 'recovered') trials.push(run.trials.length);
  }
  await rig.close();
  return `${trials.length} of ${PAPER_DAMAGES.length}, in at most ${max(trials)} trials`;
}

const onSim: string[] = [];
for (const strategy of STRATEGIES) onSim.push(await paperExperiment(strategy));
printTable(['', ...STRATEGIES], [["the paper's 14 on `sim`, at (0, 0.62), to 5 cm", ...onSim]]);

const results = new Map<string, Outcome[][]>();
for (const [name, draw] of Object.entries(CASES)) {
  const outcomesOf = (strategy: StrategyName): Outcome[] =>
    settings(name, draw, archive, runsOf(strategy)).map((setting) => attempt(strategy, setting, { archive }));
  results.set(name, STRATEGIES.map(outcomesOf));
}

console.log(`Mean trials to 1 cm (success), runs a row: ${STRATEGIES.map(runsOf).join(', ')}; seed ${SEED}\n`);
printTable(
  ['case', ...STRATEGIES],
  [...results].map(([name, columns]) => [name, ...columns.map(summary)]),
);

console.log(`${STRATEGIES[0]} in detail; errors are the median / 90th percentile at the last trial of a recovery\n`);
printTable(
  ['case', '95% interval of the mean', '90th percentile', 'measured error, mm', 'true error, mm', 'truly within 1 cm'],
  [...results].map(([name, [outcomes]]) => {
    const hits = outcomes.filter(recovered);
    return [
      name,
      `±${((1.96 * (deviation(outcomes, trialsOf) ?? 0)) / Math.sqrt(outcomes.length)).toFixed(2)}`,
      `${quantile(outcomes, 0.9, trialsOf)?.toFixed(0)} trials`,
      millimetres(hits.map(({ measuredError }) => measuredError)),
      millimetres(hits.map(({ trueError }) => trueError)),
      percent(hits, ({ trueError }) => trueError < 0.01),
    ];
  }),
);

printTable(
  ['fault outside the model', ...STRATEGIES],
  HELD_OUT.map(([name], index) => [
    name,
    ...(results.get(OUTSIDE) ?? []).map((outcomes) =>
      summary(outcomes.filter((_, run) => run % HELD_OUT.length === index)),
    ),
  ]),
);
