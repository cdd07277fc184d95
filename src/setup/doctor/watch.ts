import { setTimeout as sleep } from 'node:timers/promises';
import type { Sample, Tracker } from '../../../hal/trackers/tracker.ts';

export interface TimedSample extends Sample {
  /** When it arrived, by `performance.now()`. */
  at: number;
}

export interface Watch {
  samples: TimedSample[];
  /** Why the last reading had no sample. */
  missing?: string;
}

/** Takes report after report from an unbuffered tracker, until `enough` says so. */
export async function watch(
  tracker: Tracker,
  signal: AbortSignal,
  enough: (samples: readonly TimedSample[]) => boolean,
): Promise<Watch> {
  const seen: Watch = { samples: [] };
  while (!enough(seen.samples)) {
    const { samples, missing } = await tracker.read(signal);
    seen.samples.push(...samples.map((sample) => ({ ...sample, at: performance.now() })));
    seen.missing = missing;
    // A simulated tracker answers at once, and would starve every timer.
    await sleep(1);
  }
  return seen;
}

/** Watches a still arm for `count` samples, but no longer than `ms`. */
export function watchStill(tracker: Tracker, signal: AbortSignal, count: number, ms: number): Promise<Watch> {
  const deadline = performance.now() + ms;
  return watch(tracker, signal, ({ length }) => length >= count || performance.now() > deadline);
}
