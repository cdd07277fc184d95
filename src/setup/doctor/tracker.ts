import { setTimeout as sleep } from 'node:timers/promises';
import { round } from '../../../base/numbers.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import { robustAverage } from '../../../hal/trackers/measurement.ts';
import type { Tracker } from '../../../hal/trackers/tracker.ts';
import { mm } from '../register.ts';
import { type Finding, unless } from './finding.ts';
import { type TimedSample, watchStill } from './watch.ts';

/** A stream that has just been opened first delivers what had piled up. */
const WARM_UP_MS = 1000;
const STILL = { samples: 32, ms: 4000 };
/** Metres, RMS, for one measurement: a fifth of the tolerance that a careful run asks for. */
const MAX_NOISE = 0.002;
/** The measured latency includes the time that the servos take to start. */
const LATENCY_SLACK_MS = 30;

export interface Stillness {
  findings: Finding[];
  /** Of the still arm; none if the tracker is of no use. */
  samples: TimedSample[];
}

/** Whether the tracker reports, sees the marker, and does so often enough. */
export async function checkTracker({ settings }: RigFile, tracker: Tracker, signal: AbortSignal): Promise<Stillness> {
  const stream = settings.tracker;
  if ('samples' in stream) await sleep(WARM_UP_MS, undefined, { signal });
  const { samples, missing } = await watchStill(tracker, signal, STILL.samples, STILL.ms);
  const { problem, rate } = tracker.status();
  const about = { check: 'tracker', expected: 'reports with the marker in view' };
  if (problem)
    return { samples: [], findings: [{ ...about, status: 'problem', found: problem, code: 'tracker-error' }] };
  if (samples.length < 2) {
    const remedy = 'Put the arm where the tracker sees its marker; check the light, and what is in the way.';
    return { samples: [], findings: [{ ...about, status: 'problem', found: missing ?? 'a single report', remedy }] };
  }
  const findings: Finding[] = [{ ...about, status: 'ok', found: `${stream.driver}, with the marker in view` }];
  if ('samples' in stream && rate !== undefined) {
    const needed = (1000 * stream.samples) / stream.timeoutMs;
    findings.push(
      unless(rate >= needed, {
        check: 'tracker rate',
        status: 'warning',
        expected: `at least ${round(needed, 1)} a second, for ${stream.samples} samples in ${stream.timeoutMs} ms`,
        found: `${round(rate, 1)} reports a second`,
        remedy: `Set \`tracker.timeoutMs\` to ${100 * Math.ceil((15 * stream.samples) / rate)}.`,
      }),
    );
  }
  return { samples, findings };
}

/** `scale` is the metres for each of the tracker's units, once a frame or a move has shown it. */
export function noiseFinding({ settings }: RigFile, still: readonly TimedSample[], scale?: number): Finding {
  const { spread } = robustAverage(still);
  const about = { check: 'tracker noise', expected: `at most ${mm(MAX_NOISE)} for a measurement` };
  if (scale === undefined) {
    const found = `${Number(spread.toPrecision(2))} RMS, in units that --move or a frame will turn into millimetres`;
    return { ...about, status: 'ok', found };
  }
  const samples = 'samples' in settings.tracker ? settings.tracker.samples : 1;
  const noise = (scale * spread) / Math.sqrt(samples);
  const enough = Math.ceil(1.5 * ((scale * spread) / MAX_NOISE) ** 2);
  return unless(noise <= MAX_NOISE || !('samples' in settings.tracker), {
    ...about,
    status: 'warning',
    found: `${round(1000 * scale * spread, 2)} mm RMS for a sample, ${round(1000 * noise, 2)} mm for a measurement of ${samples}`,
    remedy: `Steady the tracker, or raise \`tracker.samples\` to ${enough}.`,
  });
}

export function latencyFindings({ settings }: RigFile, measuredMs?: number): Finding[] {
  const { tracker, settleMs } = settings;
  if (!('latencyMs' in tracker)) return [];
  const about = { check: 'tracker latency', expected: `at most ${tracker.latencyMs} ms, its \`latencyMs\`` };
  if (measuredMs === undefined) {
    const remedy = 'It takes a joint that moves, and 5 or more reports a second.';
    return [{ ...about, status: 'warning', found: 'it could not be measured', remedy }];
  }
  const excess = measuredMs - tracker.latencyMs - LATENCY_SLACK_MS;
  return [
    unless(excess <= 0, {
      ...about,
      // Beyond the settling time, trials would be measured while the arm still moves.
      status: excess > settleMs ? 'problem' : 'warning',
      found: `${Math.round(measuredMs)} ms`,
      remedy: `Set \`tracker.latencyMs\` to ${10 * Math.ceil((1.2 * measuredMs) / 10)}.`,
    }),
  ];
}
