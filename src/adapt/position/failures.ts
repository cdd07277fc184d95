import { distance, type Point } from '../../../base/plane.ts';
import type { Angles, Box } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';
import { type ArmModel, Chain, isAllowed } from './arm-model.ts';
import { type Member, normalised } from './ensemble.ts';

/** A command that gave no measurement. */
export interface Failure {
  command: Angles;
  missing: 'refused' | 'unseen';
  /** How many readings came before it. */
  after: number;
}

/** How many of the latest failures weigh on the ensemble. */
const WEIGHED = 6;
/** Radians around a failure that are shunned, for each failure in a row. An unseen trial is dear, a refusal free. */
const RETREAT = { refused: 0.05, unseen: 0.3 };
/** The retreat gathers pace: after this many failures in a row it is twice as wide. */
const HASTE = 10;
/** Radians around a refusal that stay shunned. */
const NEAR_REFUSAL = 0.03;
/** Metres around the target in which the tracker is taken to see the tip, if its view is not known. */
const NEAR_TARGET = 0.05;

export function isInside({ x, y }: Box, point: Point): boolean {
  return point.x >= x.min && point.x <= x.max && point.y >= y.min && point.y <= y.max;
}

export function anglesApart(a: Angles, b: Angles): number {
  return Math.sqrt(a.reduce((sum, angle, joint) => sum + (angle - b[joint]) ** 2, 0));
}

/** Favours the arms that would have been refused, or out of sight, where the real one was. */
export function weighByFailures(members: readonly Member[], failures: readonly Failure[], task: Task): Member[] {
  const { geometry, visible, target } = task;
  const chain = new Chain(geometry.links.length);
  const likelihood = (arm: ArmModel, { command, missing }: Failure): number => {
    // A move to a valid pose is refused too if no path leads there, and a tip in view is sometimes missed.
    if (missing === 'refused') return isAllowed(geometry, arm, command) ? 0.1 : 1;
    const tip = chain.predict(arm, command);
    if (visible) return isInside(visible, tip) ? 0.1 : 1;
    return distance(tip, target) < NEAR_TARGET ? 0.5 : 1;
  };
  const latest = failures.slice(-WEIGHED);
  return normalised(
    members.map(({ arm, weight }) => ({
      arm,
      weight: latest.reduce((product, failure) => product * likelihood(arm, failure), weight),
    })),
  );
}

/** The first of the `suspects` that accounts for the latest refusal and yet allows every move that was made. */
export function explainRefusal(suspects: readonly ArmModel[], failures: readonly Failure[], task: Task): ArmModel[] {
  const refusal = failures.findLast(({ missing }) => missing === 'refused');
  const made = suspects[0].anchors;
  const allows = (arm: ArmModel, command: Angles): boolean => isAllowed(task.geometry, arm, command);
  const culprit =
    refusal &&
    suspects.find((arm) => !allows(arm, refusal.command) && made.every(({ command }) => allows(arm, command)));
  return culprit ? [culprit] : [];
}

/** Tells whether a command is too like one that failed. The shunned region widens until a trial gives a reading. */
export function shunning(failures: readonly Failure[], readings: number): (command: Angles) => boolean {
  const inARow = { refused: 0, unseen: 0 };
  for (const { after, missing } of failures) if (after === readings) inARow[missing]++;
  const radius = ({ after, missing }: Failure): number => {
    const repeats = inARow[missing] - 1;
    const retreat = after === readings ? 1e-6 + RETREAT[missing] * repeats * (1 + repeats / HASTE) : 0;
    return retreat + (missing === 'refused' ? NEAR_REFUSAL : 0);
  };
  return (command) => failures.some((failure) => anglesApart(command, failure.command) < radius(failure));
}
