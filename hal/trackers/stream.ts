import { LimberError } from '../../base/errors.ts';
import type { DeviceListener } from '../device.ts';
import { startDeadline } from '../serial/deadline.ts';
import { Repeats } from './repeats.ts';
import type { StreamSettings } from './settings.ts';
import type { Reading, Sample, Tracker, TrackerStatus } from './tracker.ts';

/** What a tracker says of one moment: where the marker was, or why it was not seen. */
export type Sighting = Sample | { hidden: string };

export const HIDDEN: Sighting = { hidden: 'The marker is hidden from the tracker.' };

const FROZEN =
  'The tracker is frozen: it repeats one report exactly. If it does so whenever the marker is still, set `steady: true`.';
const RATE_WINDOW = 30;

interface Waiter {
  take(sighting: Sighting, capturedAt: number): void;
  fail(error: LimberError): void;
}

/** A tracker that reports unasked. A driver passes on each report; this class keeps out the old and the frozen. */
export abstract class StreamingTracker implements Tracker {
  protected listener?: DeviceListener;
  private failure?: LimberError = notConnected();
  private readonly waiters = new Set<Waiter>();
  private repeats = new Repeats();
  private arrivals: number[] = [];
  private visible = false;
  private frozenSince?: number;
  private changedSinceRead = true;

  constructor(private readonly stream: StreamSettings) {}

  /** Starts the reports. Fails with a hardware code. */
  protected abstract open(): Promise<void>;
  /** Ends them. Harmless if nothing is open, and never rejects. */
  protected abstract release(): Promise<void>;
  /** Why no reports may be coming, and what to do. */
  protected abstract explainSilence(): string;

  async connect(listener: DeviceListener): Promise<void> {
    await this.close();
    this.listener = listener;
    this.repeats = new Repeats();
    this.arrivals = [];
    this.frozenSince = undefined;
    this.failure = undefined;
    try {
      await this.open();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async read(signal: AbortSignal): Promise<Reading> {
    const { latencyMs, timeoutMs } = this.stream;
    const began = performance.now();
    const samples: Sample[] = [];
    let missing: string | undefined;
    await this.listen(latencyMs + timeoutMs, signal, (sighting, capturedAt) => {
      if (capturedAt < began) {
        missing ??= "The tracker's reports are stale: all were captured before the arm had settled.";
      } else if ('hidden' in sighting) missing = sighting.hidden;
      else samples.push(sighting);
      return samples.length === this.stream.samples;
    });
    if (samples.length === 0) return { samples, missing: missing ?? this.silence() };
    const unchanged = !this.changedSinceRead;
    this.changedSinceRead = false;
    return { samples, unchanged };
  }

  status(): TrackerStatus {
    const { arrivals, frozenSince } = this;
    const overdue = performance.now() - this.stream.timeoutMs;
    const latest = arrivals.at(-1) ?? -Infinity;
    if (this.failure) return { visible: false, problem: this.failure.message };
    if (latest < overdue) return { visible: false, problem: this.silence() };
    if (frozenSince !== undefined && frozenSince < overdue) return { visible: false, problem: FROZEN };
    const rate = latest > arrivals[0] ? (1000 * (arrivals.length - 1)) / (latest - arrivals[0]) : undefined;
    return { visible: this.visible, rate };
  }

  async close(): Promise<void> {
    this.end(notConnected());
    await this.release();
  }

  /** `ageMs` is what is known to have passed beyond the latency. `repeated` says that the device looked no further. */
  protected report(sighting: Sighting, ageMs = 0, repeated = false): void {
    const now = performance.now();
    if (this.arrivals.push(now) > RATE_WINDOW) this.arrivals.shift();
    this.visible = !('hidden' in sighting);

    let frozen = repeated;
    if (!('hidden' in sighting)) {
      const same = this.repeats.add(sighting);
      this.changedSinceRead ||= !same;
      frozen ||= same && this.repeats.jitters && !this.stream.steady;
    }
    this.frozenSince = frozen ? (this.frozenSince ?? now) : undefined;
    const capturedAt = now - ageMs - this.stream.latencyMs;
    for (const waiter of this.waiters) waiter.take(frozen ? { hidden: FROZEN } : sighting, capturedAt);
  }

  /** The device is gone, until the next `connect`. */
  protected lose(error: LimberError): void {
    if (this.failure) return;
    this.end(error);
    this.listener?.fault(error);
  }

  /** Waits up to `ms` for the first report, and says whether it came. */
  protected async firstReport(ms: number): Promise<boolean> {
    if (this.arrivals.length === 0) await this.listen(ms, new AbortController().signal, () => true);
    return this.arrivals.length > 0;
  }

  /** Hands each report to `take` until it has enough or `ms` have passed. */
  private listen(ms: number, signal: AbortSignal, take: (...report: Parameters<Waiter['take']>) => boolean) {
    return new Promise<void>((resolve, reject) => {
      signal.throwIfAborted();
      if (this.failure) throw this.failure;
      const leave = (settle: () => void): void => {
        cancelDeadline();
        signal.removeEventListener('abort', abort);
        this.waiters.delete(waiter);
        settle();
      };
      const waiter: Waiter = {
        take: (...report) => take(...report) && leave(resolve),
        fail: (error) => leave(() => reject(error)),
      };
      const abort = (): void => waiter.fail(signal.reason);
      const cancelDeadline = startDeadline(ms, () => leave(resolve));
      signal.addEventListener('abort', abort);
      this.waiters.add(waiter);
    });
  }

  private end(error: LimberError): void {
    this.failure = error;
    for (const waiter of this.waiters) waiter.fail(error);
  }

  private silence(): string {
    return `The tracker is silent. ${this.explainSilence()}`;
  }
}

function notConnected(): LimberError {
  return new LimberError('tracker-error', 'The tracker is not connected.');
}
