import type { Run, RunSummary } from '../api/runs.ts';
import { type Attempt, isTrial } from '../runs/run.ts';
import type { Context } from './context.ts';

export function summaryOf({ geometry, visible, settings, trials, refusals, ...run }: Run): RunSummary {
  return { ...run, trialCount: trials.length, refusalCount: refusals.length };
}

/** Tells event clients and the log of a trial or refusal that is stored. */
export function reportAttempt({ events, log }: Context, attempt: Attempt, run: string): void {
  if (isTrial(attempt)) {
    const { id, number, distance, missing } = attempt;
    events.publish('trial', { ...attempt, run });
    log.info({ run, trial: id, number, distance, missing }, 'trial');
  } else {
    events.publish('refusal', { ...attempt, run });
    log.info({ run, reason: attempt.reason }, 'move refused');
  }
}
