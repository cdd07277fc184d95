import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import { createStrategy } from '../adapt/index.ts';
import type { Observation } from '../adapt/strategy.ts';
import type { MapData } from '../api/maps.ts';
import { isOpen, type Run } from '../api/runs.ts';
import type { Archive } from '../archive/archive.ts';
import { observationsOf, strategyOptionsOf } from '../runs/run.ts';
import { priorLayer } from './archive-figures.tsx';
import { scoreLayer } from './layer.ts';

/** A run with what it takes to retrace its strategy. */
export interface RunSource {
  run: Run;
  /** Without it, figures show the arm over no map. */
  archive?: Archive;
  /** What the runs that it continues had observed. */
  history?: readonly Observation[];
}

/** The strategy's map after each of these numbers of trials, which must ascend. For one that keeps none, the prior. */
export function runMaps({ run, archive, history }: RunSource, steps: readonly number[]): MapData[] {
  const strategy =
    archive && run.strategy !== 'external'
      ? createStrategy(run.strategy, strategyOptionsOf(run, archive, history))
      : undefined;
  let told = 0;
  return steps.map((after) => {
    // Refusals that followed the trial count too: the next trial was chosen in their light.
    const refusals = run.refusals.filter(({ afterTrial }) => afterTrial <= after);
    const observations = observationsOf({ ...run, trials: run.trials.slice(0, after), refusals });
    for (const observation of observations.slice(told)) strategy?.tell(observation);
    told = observations.length;

    const promise = strategy?.promise?.();
    const choice = run.trials[after]?.controller ?? (isOpen(run) ? strategy?.ask().controller : undefined);
    return {
      layer:
        archive && (promise ? scoreLayer(archive, promise.values, promise.label) : priorLayer(archive, run.target)),
      next: choice && tipPosition(run.geometry, choice.map(angleOfGene)),
    };
  });
}
