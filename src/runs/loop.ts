import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { hasCode, LimberError, messageOf } from '../../base/errors.ts';
import { formatDamage } from '../../hal/model/damage.ts';
import type { Controller } from '../../hal/model/kinematics.ts';
import type { Lease } from '../../hal/rig/lease.ts';
import type { Observation, Proposal } from '../adapt/strategy.ts';
import type { Belief } from '../api/belief.ts';
import { isOpen, type Run, type RunStatus, type Trial } from '../api/runs.ts';
import { type Attempt, observationOf, observationsOf, statusAfter } from './run.ts';
import { now, performTrial } from './trial.ts';

type Eventually<Value> = Value | Promise<Value>;

/** A strategy, here or in a worker. */
export interface Chooser {
  ask(): Eventually<Proposal>;
  tell(observation: Observation): Eventually<void>;
  belief?(): Eventually<Belief | undefined>;
}

/**
 * Awaited at every change of a run: with a trial's intent before the arm moves, and with its result before the strategy
 * hears of it. `attempt` is the trial or refusal that is new or changed. If it throws before a move, nothing moves.
 */
export type Recorder = (run: Run, attempt?: Attempt) => Eventually<void>;

export interface LoopParts {
  arm: Lease;
  /** Fresh, or knowing only the run's history: the loop tells it the run's own trials. Absent for an `external` run. */
  strategy?: Chooser;
  record?: Recorder;
  /** Hears of each finished trial and each refusal, once it is recorded. */
  onAttempt?(attempt: Attempt, run: Run): void;
}

const MAX_REFUSALS_IN_A_ROW = 50;
const MAX_UNSEEN_IN_A_ROW = 3;

/** The one run loop. It changes `run` in place, a trial at a time; a run with trials in it is resumed. */
export class RunLoop {
  private readonly untold: Observation[];
  private readonly cancelled = new AbortController();
  private refusalsInARow = 0;
  private unseenInARow = 0;
  private stepping = false;

  constructor(
    readonly run: Run,
    private readonly parts: LoopParts,
  ) {
    this.untold = observationsOf(run);
  }

  /** Makes trials until the run ends or pauses. A fault or a stop sets the run's status, and is thrown too. */
  async finish(signal?: AbortSignal): Promise<Run> {
    while (this.run.status === 'running') await this.step({ signal });
    return this.run;
  }

  /**
   * Makes one trial, going on past refusals; resolves undefined if the run ends without one. With a `controller` of the
   * caller's own, a refusal is recorded and thrown.
   */
  async step({
    signal,
    controller,
  }: {
    signal?: AbortSignal;
    controller?: Controller;
  } = {}): Promise<Trial | undefined> {
    const { run } = this;
    if (!isOpen(run)) throw new LimberError('wrong-state', `${run.id} is ${run.status}.`);
    if (this.stepping) throw new LimberError('busy', `${run.id} is in the middle of a trial.`);
    if (!controller === !this.parts.strategy) {
      throw new LimberError(
        'bad-input',
        'Each trial of an external run needs a controller, and no other run takes one.',
      );
    }
    const cancel = (): void => this.cancelled.abort(new LimberError('stopped', 'The run was cancelled.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    this.stepping = true;
    try {
      return await this.advance(controller);
    } catch (error) {
      if (!controller || !hasCode(error, 'refused', 'bad-input')) await this.abandon(error);
      if (error !== this.cancelled.signal.reason) throw error;
    } finally {
      this.stepping = false;
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Pauses, resumes or ends the run. A trial under way goes on, and may still end it. */
  async setStatus(status: RunStatus, reason?: string): Promise<void> {
    this.assign(status, reason);
    await this.parts.record?.(this.run);
  }

  /** Ends an open run because of `error`: as `faulted` if the hardware failed, otherwise so that it can be resumed. */
  async abandon(error: unknown): Promise<void> {
    if (!isOpen(this.run)) return;
    await this.setStatus(error === this.cancelled.signal.reason ? 'cancelled' : statusAfter(error), messageOf(error));
  }

  private async advance(given?: Controller): Promise<Trial | undefined> {
    const { run, parts } = this;
    if (run.trials.length >= run.maxTrials) await this.setStatus('exhausted');
    while (isOpen(run)) {
      // A simulated arm never waits, so without this no signal or request would be heard until the run ended.
      await yieldToEvents();
      const proposal = given ? { controller: [...given] } : await this.ask();
      if (!proposal || !isOpen(run)) break;
      try {
        return await this.try(proposal);
      } catch (error) {
        if (!hasCode(error, 'refused')) throw error;
        const { controller } = proposal;
        const refusal = {
          afterTrial: run.trials.length,
          controller,
          reason: error.message,
          damage: formatDamage(parts.arm.damage),
          at: now(),
        };
        run.refusals.push(refusal);
        if (++this.refusalsInARow >= MAX_REFUSALS_IN_A_ROW) {
          this.assign('exhausted', `The guard refused ${MAX_REFUSALS_IN_A_ROW} moves in a row.`);
        }
        await parts.record?.(run, refusal);
        this.untold.push(observationOf(refusal));
        parts.onAttempt?.(refusal, run);
        if (given) throw error;
      }
    }
  }

  private async ask(): Promise<Proposal | undefined> {
    await this.catchUp();
    try {
      return await this.parts.strategy?.ask();
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error;
      await this.setStatus('exhausted', error.message);
    }
  }

  private async try({ controller, unreachable }: Proposal): Promise<Trial> {
    const { run, parts } = this;
    const record = (trial: Trial): Eventually<void> => {
      run.trials[trial.number - 1] = trial;
      return parts.record?.(run, trial);
    };
    const { target, geometry } = run;
    const number = run.trials.length + 1;
    const trial = await performTrial(parts.arm, {
      number,
      controller,
      target,
      geometry,
      record,
      signal: this.cancelled.signal,
    });
    this.judge(trial, unreachable);
    await record(trial);

    this.untold.push(observationOf(trial));
    await this.catchUp();
    const belief = await parts.strategy?.belief?.();
    if (belief) {
      run.belief = trial.belief = belief;
      await record(trial);
    }
    parts.onAttempt?.(trial, run);
    return trial;
  }

  private async catchUp(): Promise<void> {
    for (const observation of this.untold.splice(0)) await this.parts.strategy?.tell(observation);
  }

  private judge({ number, controller, position, distance, missing }: Trial, unreachable = false): void {
    const { run } = this;
    this.refusalsInARow = 0;
    this.unseenInARow = position ? 0 : this.unseenInARow + 1;
    if (distance !== null && distance < (run.closest?.distance ?? Infinity))
      run.closest = { number, controller, position, distance };

    if (distance !== null && distance < run.tolerance) this.assign('recovered');
    else if (position && unreachable) this.assign('unreachable', "The target is out of the damaged arm's reach.");
    else if (number >= run.maxTrials) this.assign('exhausted');
    else if (this.unseenInARow >= MAX_UNSEEN_IN_A_ROW && isOpen(run)) {
      this.unseenInARow = 0;
      this.assign('paused', `${MAX_UNSEEN_IN_A_ROW} trials in a row had no measurement. The last: ${missing}`);
    }
  }

  private assign(status: RunStatus, reason?: string): void {
    const { run } = this;
    run.status = status;
    run.reason = reason;
    run.endedAt = isOpen(run) ? undefined : now();
  }
}
