import { LimberError } from '../../base/errors.ts';

type Work<Result> = (signal: AbortSignal) => Promise<Result>;

interface Hold {
  signal: AbortSignal;
  /** Runs `work` when nothing else is using the devices. Its signal aborts with the hold's or with `cancel`. */
  inTurn<Result>(work: Work<Result>, cancel?: AbortSignal): Promise<Result>;
  release(): void;
}

/** Who has the arm. Uses of the devices take turns, so that no two interleave on the wire. */
export class Ownership {
  private holder?: { name: string; allowsGuest: boolean; hold: Hold };
  /** Aborts everything under way or waiting, whoever asked for it. */
  private era = new AbortController();
  private lastTurn: Promise<unknown> = Promise.resolve();
  private guest?: string;
  /** Settles once the latest stop has reached the servos, or failed to. */
  private halting?: Promise<unknown>;

  constructor(private readonly onChange: () => void) {}

  get owner(): string | undefined {
    return this.holder?.name ?? this.guest;
  }

  take(name: string, allowsGuest = false): Hold {
    this.requireFree(this.owner);
    const { signal } = this.era;
    const hold: Hold = {
      signal,
      inTurn: (work, cancel) =>
        this.inTurn(() => {
          if (this.holder?.hold !== hold) throw new LimberError('wrong-state', `The arm was given back by ${name}.`);
          return this.runUntil([signal, cancel], work);
        }),
      release: () => {
        if (this.holder?.hold !== hold) return;
        this.holder = undefined;
        this.onChange();
      },
    };
    this.holder = { name, allowsGuest, hold };
    this.onChange();
    return hold;
  }

  /** Has the arm for one piece of work. */
  async briefly(name: string, work: Work<void>): Promise<void> {
    const hold = this.take(name);
    await hold.inTurn(work).finally(hold.release);
  }

  /** As `briefly`; but if the holder allows it, waits for the trial under way and goes before the next. */
  async betweenTrials(name: string, work: Work<void>): Promise<void> {
    if (!this.holder?.allowsGuest) return this.briefly(name, work);
    this.requireFree(this.guest);
    const { signal } = this.era;
    this.guest = name;
    try {
      await this.inTurn(() => this.runUntil([signal], work));
    } finally {
      this.guest = undefined;
      this.onChange();
    }
  }

  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(work);
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  /** Cuts short the work under way, and voids all that waits and every hold taken so far. `halt` goes before any listener. */
  revoke(reason: LimberError, halt?: () => Promise<boolean>): Promise<boolean> {
    const ended = this.era;
    this.era = new AbortController();
    ended.abort(reason);
    const halting = halt?.() ?? Promise.resolve(false);
    if (halt) this.halting = halting;
    this.onChange();
    return halting;
  }

  private requireFree(user: string | undefined): void {
    if (user) throw new LimberError('busy', `The arm is busy: ${user}.`);
  }

  /** Runs `work` with a signal that follows all of these. `AbortSignal.any` would leak on Node 20, as they outlive it. */
  private async runUntil<Result>(signals: (AbortSignal | undefined)[], work: Work<Result>): Promise<Result> {
    const joined = new AbortController();
    const abort = (event: Event): void => joined.abort((event.target as AbortSignal).reason);
    for (const signal of signals) signal?.throwIfAborted();
    for (const signal of signals) signal?.addEventListener('abort', abort);
    try {
      return await work(joined.signal);
    } catch (error) {
      // Whoever hears of this goes on to write to the disk, which must not hold up the stop.
      await this.halting;
      throw error;
    } finally {
      for (const signal of signals) signal?.removeEventListener('abort', abort);
    }
  }
}
