import type { Observation, Strategy } from '../adapt/strategy.ts';
import type { Run } from '../api/runs.ts';
import type { Archive } from '../archive/archive.ts';
import { strategyOf } from './adapt.ts';
import { type Attempt, attemptsOf, isTrial, observationOf } from './run.ts';

export interface Replay {
  id: string;
  /** Whether the strategy chose every stored controller again. */
  repeats: boolean;
  steps: { trial: number | null; stored: readonly number[]; chosen: readonly number[]; same: boolean }[];
}

/** Libraries of mathematics differ in their last digits between versions of Node. */
const SAME_GENE = 1e-6;

/** Yields each attempt of a run with the strategy as it stood when it chose that attempt. Nothing moves. */
export function* retrace(run: Run, archive: Archive, history?: readonly Observation[]): Generator<[Attempt, Strategy]> {
  const strategy = strategyOf(run, archive, history);
  for (const attempt of attemptsOf(run)) {
    yield [attempt, strategy];
    if (!isTrial(attempt) || !attempt.unfinished) strategy.tell(observationOf(attempt));
  }
}

/** Tells a run's observations to a fresh strategy, and compares its choices with the stored ones. */
export function replayRun(run: Run, archive: Archive, history?: readonly Observation[]): Replay {
  const steps = Array.from(retrace(run, archive, history), ([attempt, strategy]) => {
    const chosen = strategy.ask().controller;
    const same = chosen.every((gene, joint) => Math.abs(gene - attempt.controller[joint]) < SAME_GENE);
    return { trial: isTrial(attempt) ? attempt.number : null, stored: attempt.controller, chosen, same };
  });
  return { id: run.id, repeats: steps.every(({ same }) => same), steps };
}
