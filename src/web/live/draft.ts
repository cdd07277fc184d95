import { round } from '../../../base/numbers.ts';
import type { Point } from '../../../base/plane.ts';
import { RUN_DEFAULTS } from '../../api/run-basics.ts';
import type { RunOptions, RunOptionsInput } from '../../api/runs.ts';

/** The next run, as the form holds it. A number that is being mistyped is NaN. */
export interface Draft {
  target: Point;
  strategy: RunOptions['strategy'];
  toleranceCm: number;
  maxTrials: number;
  label: string;
  /** Start from what the run before observed. */
  keep: boolean;
}

/** With the choices of an earlier run, or else the defaults. */
export function draftFor(
  target: Point,
  like: Pick<RunOptions, keyof typeof RUN_DEFAULTS | 'label'> = RUN_DEFAULTS,
): Draft {
  const { strategy, tolerance, maxTrials, label = '' } = like;
  return { target, strategy, toleranceCm: round(100 * tolerance, 6), maxTrials, label, keep: false };
}

export function isComplete({ target, toleranceCm, maxTrials }: Draft): boolean {
  return !Number.isNaN(target.x + target.y + toleranceCm + maxTrials);
}

export function optionsOf({ toleranceCm, keep, label, ...draft }: Draft, earlier?: string): RunOptionsInput {
  const tolerance = round(toleranceCm / 100, 8);
  return { ...draft, tolerance, label: label.trim() || undefined, continueFrom: keep ? earlier : undefined };
}
