import { LimberError } from '../../base/errors.ts';
import { pause } from './pacing.ts';

const WATCH_INTERVAL_MS = 100;

/** What a host-paced driver is doing: one call that a stop can cut short, or else watching over its device. */
export class Activity {
  private call?: AbortController;
  private watching?: AbortController;

  /** Runs `work` with a signal that also aborts on `cut`, and then rejects with that signal's reason. */
  async run<Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    const call = new AbortController();
    const abort = (): void => call.abort(signal.reason);
    signal.addEventListener('abort', abort);
    this.call = call;
    try {
      return await work(call.signal).finally(() => call.signal.throwIfAborted());
    } finally {
      signal.removeEventListener('abort', abort);
      if (this.call === call) this.call = undefined;
    }
  }

  cut(reason: string): void {
    this.call?.abort(new LimberError('stopped', reason));
  }

  /** Until `end`, calls `check` ten times a second while no call runs. Of failures in a row, reports the first. */
  watch(check: (signal: AbortSignal) => Promise<void>, fail: (error: unknown) => void): void {
    this.watching = new AbortController();
    const { signal } = this.watching;
    const keepWatch = async (): Promise<void> => {
      for (let failing = false; ; ) {
        await pause(WATCH_INTERVAL_MS, signal);
        if (this.call) continue;
        try {
          await check(signal);
          failing = false;
        } catch (error) {
          if (!failing && !signal.aborted) fail(error);
          failing = true;
        }
      }
    };
    keepWatch().catch(() => {});
  }

  end(): void {
    this.cut('The connection was closed.');
    this.watching?.abort();
  }
}
