import { mean, quantile } from 'd3-array';
import type { Point } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import type { Geometry } from '../../hal/model/geometry.ts';
import { createStrategy } from '../../src/adapt/index.ts';
import type { Strategy, StrategyOptions } from '../../src/adapt/strategy.ts';
import type { StrategyName } from '../../src/api/strategies.ts';
import type { Archive } from '../../src/archive/archive.ts';
import {
  type ArmOptions,
  BenchArm,
  MAX_TRIALS,
  type Outcome,
  randomElite,
  randomFaults,
  recover,
} from './recovery-arm.ts';

/** `npm run bench -- NAME [runs] [seed]`. The default is a multiple of the 14 damages and of the 6 held-out faults. */
export const RUNS = Number(process.argv[2] ?? 210);
export const SEED = Number(process.argv[3] ?? 2015);

/** Draws the arm of one run. */
export type Case = (random: Random, geometry: Geometry, run: number) => ArmOptions;

export const jointFaults: Case = (random, { links }) => ({
  damage: randomFaults(random, 1 + random.below(3), links.length),
});

export interface Setting {
  run: number;
  random: Random;
  arm: BenchArm;
  /** A further reachable target. */
  nextTarget(): Point;
}

/** The arms of a row. Every strategy meets the same arms, targets and noise. */
export function settings(name: string, draw: Case, archive: Archive, runs = RUNS): Setting[] {
  return Array.from({ length: runs }, (_, run) => {
    const random = new Random(SEED, name, run);
    const { geometry } = archive;
    const arm = new BenchArm(geometry, new Random(SEED, name, run, 'arm'), draw(random, geometry, run));
    return { run, random, arm, nextTarget: () => arm.reachableTarget(() => randomElite(archive, random)) };
  });
}

/** One run to 1 cm, on the setting's next target unless `options` say otherwise. */
export function attempt(
  name: StrategyName,
  { run, arm, nextTarget }: Setting,
  options: Partial<StrategyOptions> & Pick<StrategyOptions, 'archive'>,
  afterTrial?: (trials: number) => void,
): Outcome & { strategy: Strategy } {
  const goal = { target: options.target ?? nextTarget(), tolerance: options.tolerance ?? 0.01 };
  const strategy = createStrategy(name, { seed: run, ...options, ...goal });
  return { ...recover(strategy, arm, goal, afterTrial), strategy };
}

export function percent<Item>(items: readonly Item[], holds: (item: Item) => boolean): string {
  return `${Number(((100 * items.filter(holds).length) / items.length).toFixed(1))}%`;
}

export const recovered = ({ status }: Outcome): boolean => status === 'recovered';

/** A failure counts as one more than the budget. */
export const trialsOf = (outcome: Outcome): number => (recovered(outcome) ? outcome.trials : MAX_TRIALS + 1);

/** Mean trials, and the success rate in brackets. */
export function summary(outcomes: readonly Outcome[]): string {
  return `${mean(outcomes, trialsOf)?.toFixed(2)} (${percent(outcomes, recovered)})`;
}

/** The median and the 90th percentile, in millimetres. */
export function millimetres(metres: readonly number[]): string {
  return [0.5, 0.9].map((share) => (1000 * (quantile(metres, share) ?? Number.NaN)).toFixed(1)).join(' / ');
}
