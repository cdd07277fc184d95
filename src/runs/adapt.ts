import { LimberError } from '../../base/errors.ts';
import type { Rig } from '../../hal/rig.ts';
import { createStrategy } from '../adapt/index.ts';
import type { Observation } from '../adapt/strategy.ts';
import type { Run, RunOptionsInput } from '../api/runs.ts';
import type { Archive } from '../archive/archive.ts';
import { type LoopParts, RunLoop } from './loop.ts';
import { createRun, strategyOptionsOf } from './run.ts';

export interface RunContext extends Pick<LoopParts, 'record' | 'onAttempt'> {
  archive: Archive;
  /** Earlier observations of the same arm. */
  history?: readonly Observation[];
  /** Cancels the run. */
  signal?: AbortSignal;
}

/** Makes trials on an enabled rig until its tip is on the target or the budget is spent. */
export async function adapt(rig: Rig, options: RunOptionsInput & RunContext): Promise<Run> {
  const { archive, history, signal, record, onAttempt, ...runOptions } = options;
  return finishRun(rig, createRun(rig, runOptions), { archive, history, signal, record, onAttempt });
}

/** Takes the arm, and carries a new or resumed run on until it ends or pauses. */
export async function finishRun(rig: Rig, run: Run, context: RunContext): Promise<Run> {
  rig.requireFrame();
  const arm = rig.claim(run.id, { allowsDamage: true });
  try {
    return await loopOf(run, arm, context).finish(context.signal);
  } finally {
    arm.release();
  }
}

/** The loop of a run whose strategy works on this thread. */
export function loopOf(run: Run, arm: LoopParts['arm'], { archive, history, record, onAttempt }: RunContext): RunLoop {
  if (run.strategy === 'external')
    throw new LimberError('bad-input', 'An external run is driven over REST, a trial at a time.');
  return new RunLoop(run, {
    arm,
    record,
    onAttempt,
    strategy: createStrategy(run.strategy, strategyOptionsOf(run, archive, history)),
  });
}
