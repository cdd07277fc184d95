import { asLimberError, ERROR_CODES, LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';
import { validate } from '../../base/validate.ts';
import { formatDamage } from '../../hal/model/damage.ts';
import { armLength, type Geometry } from '../../hal/model/geometry.ts';
import type { Rig } from '../../hal/rig.ts';
import type { Observation, StrategyOptions } from '../adapt/strategy.ts';
import { type Refusal, type Run, type RunOptionsInput, runOptionsSchema, type Trial } from '../api/runs.ts';
import type { Archive } from '../archive/archive.ts';
import { newId, now } from './trial.ts';

export type Attempt = Trial | Refusal;

/** A target this many arm lengths away is a slip of units, not a wish. */
const FAR_TARGET = 2;

export function isTrial(attempt: Attempt): attempt is Trial {
  return 'number' in attempt;
}

export function checkTarget({ x, y }: Point, geometry: Geometry): void {
  const length = armLength(geometry);
  if (Math.hypot(x, y) <= FAR_TARGET * length) return;
  throw new LimberError(
    'bad-input',
    `The target (${x}, ${y}) is far beyond this ${round(length, 3)} m arm. Units are metres.`,
  );
}

/** Where the straight arm's tip is. */
export function defaultTarget(geometry: Geometry): Point {
  return { x: 0, y: round(armLength(geometry), 9) };
}

/** What was injected at a run's latest attempt. */
export function lastDamageOf(run: Run): string {
  return (attemptsOf(run).at(-1) ?? run).damage;
}

/** A run that has made no trial yet. `archive` is the archive's id. */
export function createRun(rig: Rig, options: RunOptionsInput, archive = ''): Run {
  const { geometry, parts } = rig;
  const checked = validate(runOptionsSchema, options, 'run options');
  checkTarget(checked.target, geometry);
  return {
    id: newId('run'),
    status: 'running',
    ...checked,
    mode: checked.strategy === 'external' ? 'step' : checked.mode,
    rig: parts.name,
    geometry,
    visible: parts.frame === 'arm' ? undefined : parts.frame?.visible,
    archive,
    damage: formatDamage(rig.damage),
    createdAt: now(),
    trials: [],
    refusals: [],
  };
}

/** Throws unless what a run or a campaign observed still says something about this rig's arm. */
export function requireSameArm(run: Pick<Run, 'id' | 'rig' | 'geometry'>, rig: Rig): void {
  if (run.rig === rig.parts.name && String(run.geometry.links) === String(rig.geometry.links)) return;
  const found = run.rig === rig.parts.name ? 'whose links have changed since' : `not on ${rig.parts.name}`;
  throw new LimberError('wrong-state', `${run.id} was made on the rig ${run.rig}, ${found}.`);
}

/** What an error makes of a run or a campaign. Either can be resumed. */
export function statusAfter(error: unknown): 'faulted' | 'interrupted' {
  const { code } = asLimberError(error);
  return ERROR_CODES[code].exit === 3 && code !== 'store-failed' ? 'faulted' : 'interrupted';
}

/** Trials and refusals, in the order in which they happened. */
export function attemptsOf({ trials, refusals }: Run): Attempt[] {
  const order = (attempt: Attempt): number => (isTrial(attempt) ? attempt.number : attempt.afterTrial + 0.5);
  return [...trials, ...refusals].sort((a, b) => order(a) - order(b));
}

/** All that a strategy may know of an attempt. */
export function observationOf(attempt: Attempt): Observation {
  const { controller } = attempt;
  if (!isTrial(attempt)) return { controller, position: null, missing: 'refused' };
  return attempt.position
    ? { controller, position: attempt.position }
    : { controller, position: null, missing: 'unseen' };
}

/** An unfinished trial says nothing about its controller, so a resumed run chooses that controller again. */
export function observationsOf(run: Run): Observation[] {
  return attemptsOf(run)
    .filter((attempt) => !isTrial(attempt) || !attempt.unfinished)
    .map(observationOf);
}

/** The options of a run's strategy as it was before the first trial. */
export function strategyOptionsOf(run: Run, archive: Archive, history: readonly Observation[] = []): StrategyOptions {
  const { target, tolerance, seed, settings, geometry, visible } = run;
  return { archive, target, tolerance, seed, settings, geometry, visible, history };
}
