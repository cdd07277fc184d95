import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'd3-array';
import { LimberError } from '../../../base/errors.ts';
import { clamp, distance } from '../../../base/plane.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import type { Rig } from '../../../hal/rig.ts';
import { averageOf, robustAverage } from '../../../hal/trackers/measurement.ts';
import type { Sample } from '../../../hal/trackers/tracker.ts';
import { testTurn } from '../jog.ts';
import { type TimedSample, watch, watchStill } from './watch.ts';

/** What came of turning one joint's servo. */
export interface Swing {
  joint: number;
  /** Radians, as commanded. */
  turn: number;
  /** Where the marker went; absent if it was hidden there. */
  end?: Sample;
  /** The servo itself said that it could not turn. */
  jammed: boolean;
}

export interface Exercise {
  /** The straight pose that each swing starts from, and where the marker is in it. */
  pose: Angles;
  home: Sample;
  /** The RMS error of a swing's length, in the tracker's units. */
  doubt: number;
  swings: Swing[];
  latencyMs?: number;
}

export interface ExerciseOptions {
  /** What the rig file says of the tracker. */
  latencyMs: number;
  signal: AbortSignal;
  onJoint?(joint: number): void;
}

const STILL = { samples: 6, ms: 2000 };
/** How late a tracker may be, beyond what its rig file says, and still be measured. */
const UNKNOWN_LATENCY_MS = 1200;
/** In spreads of the still marker: how far it must move for its timing to mean anything. */
const CLEAR_MOVE = 15;

/** Straightens an enabled arm, then turns each joint a little and back while an unbuffered tracker watches. */
export async function exercise(rig: Rig, { signal, onJoint, ...declared }: ExerciseOptions): Promise<Exercise> {
  const { tracker } = rig.parts;
  const { stops } = rig.geometry;
  // Before calibration, a pose that a person has straightened by hand is straighter than the servos' centres are.
  const byHand = !rig.parts.calibrated && rig.parts.servos.abilities.feedback && rig.pose();
  const pose = byHand || stops.map(({ min, max }, joint) => rig.fixed.get(joint) ?? clamp(0, min, max));
  let latencyMs: number | undefined;
  const catchUp = (): Promise<void> => {
    const ms = latencyMs === undefined ? declared.latencyMs + UNKNOWN_LATENCY_MS : 1.2 * latencyMs + 50;
    return sleep(Math.max(ms, declared.latencyMs), undefined, { signal });
  };

  const lease = rig.claim('doctor');
  try {
    await lease.moveTo(pose, signal);
    await catchUp();
    const still = await watchStill(tracker, signal, 3 * STILL.samples, STILL.ms);
    if (still.samples.length < 2) {
      throw new LimberError('tracker-error', `The tracker must see the straight arm's marker. ${still.missing ?? ''}`);
    }
    const home = averageOf(still.samples);
    const { spread } = robustAverage(still.samples);

    const swings: Swing[] = [];
    for (const joint of [...pose.keys()].filter((joint) => !rig.fixed.has(joint))) {
      onJoint?.(joint);
      const turn = testTurn(pose[joint], stops[joint]);
      const began = performance.now();
      const trace = await filmed(rig, signal, () =>
        lease.moveTo(pose.with(joint, pose[joint] + turn), signal).then(catchUp),
      );
      const { samples } = await watchStill(tracker, signal, STILL.samples, STILL.ms);
      const end = samples.length > 0 ? averageOf(samples) : undefined;
      const jammed = rig.jams.has(joint);
      if (end && !jammed && distance(end, home) > CLEAR_MOVE * spread) latencyMs ??= lagOf(trace, home, end, began);
      swings.push({ joint, turn, end, jammed });
      await lease.moveTo(pose, signal);
    }
    return { pose, home, doubt: spread * Math.sqrt(1 / STILL.samples + 1 / still.samples.length), swings, latencyMs };
  } finally {
    lease.release();
  }
}

/** All that the tracker reports during `work`. */
async function filmed(rig: Rig, signal: AbortSignal, work: () => Promise<void>): Promise<TimedSample[]> {
  let done = false;
  const filming = watch(rig.parts.tracker, signal, () => done);
  const working = work().finally(() => {
    done = true;
  });
  // The arm must not be handed back in mid-move because the tracker has failed.
  await Promise.allSettled([working, filming]);
  await working;
  return (await filming).samples;
}

/**
 * How long after a move `began` the tracker showed it. The joint turns at a steady speed, so the middle of the trace
 * lies on a line, time = start + slope·progress, whose `start` needs no sample at that very moment.
 */
export function lagOf(trace: readonly TimedSample[], from: Sample, to: Sample, began: number): number | undefined {
  const along = ({ x, y }: Sample): number =>
    ((x - from.x) * (to.x - from.x) + (y - from.y) * (to.y - from.y)) / distance(from, to) ** 2;
  const middle = trace.filter((sample) => Math.abs(along(sample) - 0.5) < 0.35);
  if (middle.length < 3) return undefined;
  // Medians, since a busy computer delivers some reports late.
  const half = middle.length >> 1;
  const slope = median(middle.slice(half), (late, index) => {
    const early = middle[index];
    return (late.at - early.at) / (along(late) - along(early));
  }) as number;
  const start = median(middle, (sample) => sample.at - slope * along(sample)) as number;
  return slope > 0 && Number.isFinite(start) ? Math.max(0, start - began) : undefined;
}
