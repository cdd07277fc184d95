import { LimberError } from '../../base/errors.ts';
import { type Damage, formatDamage, parseDamage } from '../../hal/model/damage.ts';
import type { Controller } from '../../hal/model/kinematics.ts';
import type { Lease } from '../../hal/rig/lease.ts';
import type { Observation } from '../adapt/strategy.ts';
import type { RunRequest, Step } from '../api/requests.ts';
import { canResume, type Run } from '../api/runs.ts';
import type { Chooser } from '../runs/loop.ts';
import { createRun, lastDamageOf, requireSameArm } from '../runs/run.ts';
import { now } from '../runs/trial.ts';
import { type Context, type OnIntent, unlessAborted } from './context.ts';
import { LiveRun } from './live-run.ts';
import { summaryOf } from './run-news.ts';
import type { Station } from './station.ts';
import type { Strategist } from './strategist.ts';

/** Starts and steers runs. Whatever it answers with is read back from the store, so nobody hears of what is not kept. */
export class Runs {
  private live?: LiveRun;

  constructor(
    private readonly context: Context,
    private readonly station: Station,
    private readonly strategist: Strategist,
  ) {}

  /** Settles once the run that has the arm, if one does, has ended. */
  get ended(): Promise<void> | undefined {
    return this.live?.ended;
  }

  async start({ archive, ...options }: RunRequest, onIntent?: OnIntent): Promise<Run> {
    const { database, runs } = this.context.store;
    const { rig } = this.station;
    const run = createRun(rig, options);
    if (run.continueFrom !== undefined) requireSameArm(runs.get(run.continueFrom), rig);
    return this.launch(run, async (arm) => {
      const history = runs.historyOf(run);
      const strategy = await this.host(run, arm, history, archive);
      arm.signal.throwIfAborted();
      Object.assign(run, { damage: formatDamage(arm.damage), inherited: history.length });
      database.transaction(() => {
        onIntent?.(run.id);
        runs.save(run);
      });
      return new LiveRun(this.context, run, arm, strategy);
    });
  }

  /** The run, once it has ended, paused or is waiting to be stepped. */
  async idle(id: string): Promise<Run> {
    await this.find(id)?.idle();
    return this.context.store.runs.get(id);
  }

  async step(id: string, controller?: Controller, onIntent?: OnIntent): Promise<Step> {
    const live = this.require(id);
    const trial = await live.step(controller, onIntent);
    return { ...trial, run: id, runStatus: live.run.status };
  }

  async pause(id: string): Promise<Run> {
    await this.require(id).pause();
    return this.context.store.runs.get(id);
  }

  /** Carries on a paused run, or takes up one that was interrupted or faulted, here or in another process. */
  async resume(id: string, spec?: string, onIntent?: OnIntent): Promise<Run> {
    const { database, runs } = this.context.store;
    const { rig } = this.station;
    const given = spec === undefined ? undefined : parseDamage(spec, rig.geometry.links.length);
    const live = this.find(id);
    if (live) {
      onIntent?.(id);
      if (given) await rig.setDamage(given);
      await live.resume();
      return runs.get(id);
    }

    const run = runs.resumable(id);
    requireSameArm(run, rig);
    return this.launch(run, async (arm) => {
      const strategy = await this.host(run, arm, runs.historyOf(run), run.archive || undefined);
      await arm.recordDamage(given ?? damageToResumeWith(run, arm.damage));
      const resumed = database.transaction(() => {
        onIntent?.(id);
        return runs.resume(id);
      });
      return new LiveRun(this.context, resumed, arm, strategy);
    });
  }

  /** Ends the run that has the arm, or gives up one that could have been resumed. */
  async cancel(id: string): Promise<Run> {
    const { store, events } = this.context;
    const live = this.find(id);
    if (live) {
      await live.cancel();
      return store.runs.get(id);
    }
    const run = store.database.transaction(() => {
      const stored = store.runs.get(id);
      if (!canResume(stored)) throw this.notHere(stored);
      const reason = 'The run was cancelled.';
      const cancelled: Run = { ...store.runs.resumable(id), status: 'cancelled', reason, endedAt: now() };
      store.runs.save(cancelled);
      return cancelled;
    });
    events.publish('run', summaryOf(run));
    return run;
  }

  /** The lease comes before any wait, so that a stop during the wait voids the request for good. */
  private async launch({ id }: Run, prepare: (arm: Lease) => Promise<LiveRun>): Promise<Run> {
    const { rig } = this.station;
    rig.requireFrame();
    const arm = rig.claim(id, { allowsDamage: true });
    try {
      this.live = await prepare(arm);
    } catch (error) {
      arm.release();
      throw error;
    }
    return this.context.store.runs.get(id);
  }

  /** Sets up a run's strategy in the worker, and notes its archive in the run. An external run has no strategy. */
  private async host(run: Run, { signal }: Lease, history: Observation[], id?: string): Promise<Chooser | undefined> {
    if (run.strategy === 'external' && id === undefined) return undefined;
    const { archive, info } = await unlessAborted(signal, this.station.archive(id));
    run.archive = info.id;
    return run.strategy === 'external' ? undefined : this.strategist.host(run, archive, signal, history);
  }

  private find(id: string): LiveRun | undefined {
    return this.live?.run.id === id && !this.live.isOver ? this.live : undefined;
  }

  private require(id: string): LiveRun {
    const live = this.find(id);
    if (live) return live;
    throw this.notHere(this.context.store.runs.get(id));
  }

  private notHere(run: Run): LimberError {
    const { id, status, campaign } = run;
    if (status === 'running') return new LimberError('busy', `${id} is run by ${campaign ?? 'another process'}.`);
    return new LimberError('wrong-state', `${id} is ${status}.${canResume(run) ? ' Resume it first.' : ''}`);
  }
}

/** A restart loses what was injected, so the run's own damage is injected again; but not over somebody else's. */
function damageToResumeWith(run: Run, present: Damage): Damage {
  const last = lastDamageOf(run);
  const sorted = (text: string): string => text.split(',').sort().join();
  const found = formatDamage(present);
  if (present.length === 0 || sorted(found) === sorted(last)) return parseDamage(last, run.geometry.links.length);
  const remedy = `Say which to go on with, as in {"damage": "${last}"}.`;
  throw new LimberError('wrong-state', `${run.id} last had the damage ${last}, but the arm has ${found}. ${remedy}`);
}
