import { LimberError } from '../../base/errors.ts';
import { type Damage, formatDamage } from '../../hal/model/damage.ts';
import type { Rig } from '../../hal/rig.ts';
import { createStrategy } from '../adapt/index.ts';
import type { Observation, Strategy } from '../adapt/strategy.ts';
import type { Run, RunOptionsInput } from '../api/runs.ts';
import type { Archive } from '../archive/archive.ts';
import { type LoopParts, RunLoop } from './loop.ts';
import { attemptsOf, createRun, strategyOptionsOf } from './run.ts';

export interface RunContext extends Pick<LoopParts, 'record' | 'onAttempt'> {
  archive: Archive;
  /** Earlier observations of the same arm. */
  history?: readonly Observation[];
  /** Injected from the first trial on, in the place of what the rig has. */
  damage?: Damage;
  /** Cancels the run. */
  signal?: AbortSignal;
}

/** Makes trials on an enabled rig until its tip is on the target or the budget is spent. */
export async function adapt(
  rig: Rig,
  options: Omit<RunOptionsInput, 'mode' | 'continueFrom'> & RunContext,
): Promise<Run> {
  const { archive, history, damage, signal, record, onAttempt, ...runOptions } = options;
  return finishRun(rig, createRun(rig, runOptions), { archive, history, damage, signal, record, onAttempt });
}

/** Takes the arm, and carries a new or resumed run on until it ends or pauses. */
export async function finishRun(rig: Rig, run: Run, context: RunContext): Promise<Run> {
  const { archive, history, damage, signal, record, onAttempt } = context;
  const strategy = strategyOf(run, archive, history);
  rig.requireFrame();
  const arm = rig.claim(run.id, { allowsDamage: true });
  try {
    if (damage) await arm.recordDamage(damage);
    if (attemptsOf(run).length === 0) run.damage = formatDamage(arm.damage);
    return await new RunLoop(run, { arm, strategy, record, onAttempt }).finish(signal);
  } finally {
    arm.release();
  }
}

export function strategyOf(run: Run, archive: Archive, history?: readonly Observation[]): Strategy {
  if (run.strategy === 'external') {
    throw new LimberError(
      'bad-input',
      `${run.id} has no strategy of Limber's: it is driven over REST, a trial at a time.`,
    );
  }
  return createStrategy(run.strategy, strategyOptionsOf(run, archive, history));
}
