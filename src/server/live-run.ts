import { LimberError, messageOf } from '../../base/errors.ts';
import type { Controller } from '../../hal/model/kinematics.ts';
import type { Lease } from '../../hal/rig/lease.ts';
import { isOpen, type Run, type RunSummary, type Trial } from '../api/runs.ts';
import { type Chooser, RunLoop } from '../runs/loop.ts';
import { type Attempt, isTrial } from '../runs/run.ts';
import { type Context, logIfUnexpected, type OnIntent } from './context.ts';
import { reportAttempt, summaryOf } from './run-news.ts';

/** A run that has the arm: making trials, paused, or waiting to be stepped. It gives the arm back when it ends. */
export class LiveRun {
  /** Settles once the run has ended and the arm is free. */
  readonly ended: Promise<void>;
  private markEnded = (): void => {};
  private readonly loop: RunLoop;
  private readonly cancelled = new AbortController();
  /** The trials under way. It never rejects. */
  private work?: Promise<void>;
  private onIntent?: OnIntent;
  private over = false;
  private storeFailure?: unknown;
  private announced?: string;

  constructor(
    private readonly context: Context,
    readonly run: Run,
    private readonly arm: Lease,
    strategy?: Chooser,
  ) {
    this.ended = new Promise((resolve) => {
      this.markEnded = resolve;
    });
    this.loop = new RunLoop(run, {
      arm,
      strategy,
      record: (_, attempt) => this.record(attempt),
      onAttempt: (attempt) => {
        reportAttempt(context, attempt, run.id);
        this.announce();
      },
    });
    arm.signal.addEventListener('abort', this.onRevoked);
    this.announce();
    this.proceed();
  }

  get isOver(): boolean {
    return this.over;
  }

  /** Resolves when no trial is under way or about to be. Throws if the store could not keep what happened. */
  async idle(): Promise<void> {
    while (this.work) await this.work;
    if (this.storeFailure) throw this.storeFailure;
  }

  /** One trial of a stepped run, or of an automatic one that is paused. */
  async step(controller?: Controller, onIntent?: OnIntent): Promise<Trial> {
    const { id, mode, status } = this.run;
    if (this.work) throw new LimberError('busy', `${id} is in the middle of a trial.`);
    if (mode === 'step' && status === 'paused')
      throw new LimberError('wrong-state', `${id} is paused. Resume it first.`);
    this.onIntent = onIntent;
    const stepping = this.loop.step({ controller, signal: this.cancelled.signal });
    await this.follow(stepping);
    this.onIntent = undefined;
    const trial = await stepping;
    if (trial) return trial;
    throw new LimberError(
      'wrong-state',
      `${id} ended as ${this.run.status} without this trial. ${this.run.reason ?? ''}`,
    );
  }

  /** Resolves once the trial under way has finished, so that nothing moves after the answer. */
  async pause(): Promise<void> {
    if (this.run.status !== 'running') return this.idle();
    await this.change('paused');
    await this.idle();
  }

  async resume(): Promise<void> {
    if (this.run.status === 'paused') await this.change('running');
  }

  /** Cuts a move short. */
  async cancel(): Promise<void> {
    this.cancelled.abort();
    this.proceed();
    await this.idle();
  }

  /** The stop goes on the wire before anything is written to the store. */
  private readonly onRevoked = (): void => void setImmediate(() => this.proceed());

  private async change(status: 'running' | 'paused'): Promise<void> {
    try {
      await this.loop.setStatus(status);
    } finally {
      this.proceed();
    }
  }

  /** Does what the run's state calls for, unless work is under way: its end calls this again. */
  private proceed(): void {
    if (this.work || this.over) return;
    const { run, arm, loop } = this;
    if (!isOpen(run)) this.end();
    else if (this.storeFailure) void this.follow(loop.abandon(this.storeFailure));
    else if (arm.signal.aborted) void this.follow(loop.abandon(arm.signal.reason));
    else if (this.cancelled.signal.aborted) void this.follow(loop.setStatus('cancelled', 'The run was cancelled.'));
    else if (run.mode === 'auto' && run.status === 'running') void this.follow(loop.finish(this.cancelled.signal));
  }

  private follow(work: Promise<unknown>): Promise<void> {
    this.work = work
      .catch((error) => logIfUnexpected(this.context.log, { run: this.run.id }, error))
      .then(() => {
        this.work = undefined;
        this.proceed();
      });
    return this.work;
  }

  private end(): void {
    this.over = true;
    this.arm.signal.removeEventListener('abort', this.onRevoked);
    this.arm.release();
    if (this.storeFailure) this.announce({ status: 'interrupted', reason: messageOf(this.storeFailure) });
    this.markEnded();
  }

  private record(attempt?: Attempt): void {
    const { store } = this.context;
    const isIntent = attempt && isTrial(attempt) && !attempt.endedAt;
    try {
      store.database.transaction(() => {
        if (isIntent) this.onIntent?.(attempt.id);
        store.runs.save(this.run, attempt);
      });
    } catch (error) {
      this.storeFailure ??= error;
      throw error;
    }
    if (!attempt) this.announce();
  }

  private announce(changes?: Partial<RunSummary>): void {
    const summary = { ...summaryOf(this.run), ...changes };
    const { id, status, reason } = summary;
    this.context.events.publish('run', summary);
    if (status !== this.announced) this.context.log.info({ run: id, reason }, `run ${status}`);
    this.announced = status;
  }
}
