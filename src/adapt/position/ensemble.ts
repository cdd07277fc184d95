import type { Point } from '../../../base/plane.ts';
import type { Random } from '../../../base/random.ts';
import { collides, withinStops } from '../../../hal/model/collisions.ts';
import type { Angles, Box, Geometry } from '../../../hal/model/geometry.ts';
import type { Task } from '../strategy.ts';
import type { Explanation } from './accounts.ts';
import { type ArmModel, Chain, jointAngles } from './arm-model.ts';

/** A command that gave no measurement, and its number among the observations. */
export interface Failure {
  command: Angles;
  missing: 'refused' | 'unseen';
  index: number;
}

/** One arm of the sample that stands for the posterior. The weights add up to 1. */
export interface Member {
  arm: ArmModel;
  weight: number;
}

const SIZE = 128;
/** Drawing by `probability^TEMPER`, and weighing to make up for it, keeps unlikely explanations in the sample. */
const TEMPER = 0.7;
/** Only the latest failures are weighed. */
const FAILURES_WEIGHED = 6;

export function isAllowed(geometry: Geometry, angles: Angles): boolean {
  return withinStops(geometry, angles) && !collides(geometry, angles);
}

export function isInside({ x, y }: Box, point: Point): boolean {
  return point.x >= x.min && point.x <= x.max && point.y >= y.min && point.y <= y.max;
}

/** Draws arms from the explanations, by systematic sampling. */
export function drawEnsemble(explanations: readonly Explanation[], task: Task, random: Random): Member[] {
  const readings = explanations[0].account.fitter.measurements.length;
  // Many readings make each draw dearer, and the posterior so narrow that a few draws describe it.
  const size = Math.ceil((SIZE * task.settings.effort) / Math.max(1, readings / 5));
  const stride = explanations.reduce((sum, { probability }) => sum + probability ** TEMPER, 0) / size;
  const members: Member[] = [];
  let due = stride / 2;
  for (const { account, fit, probability } of explanations) {
    for (due -= probability ** TEMPER; due < 0; due += stride) {
      members.push({ arm: account.fitter.sample(fit, random), weight: probability ** (1 - TEMPER) });
    }
  }
  return normalised(members);
}

/** Favours the arms that would have been refused, or out of sight, where the real one was. */
export function weighByFailures(members: readonly Member[], failures: readonly Failure[], task: Task): Member[] {
  const { geometry, visible, target } = task;
  const chain = new Chain(geometry.links.length);
  const likelihood = (arm: ArmModel, { command, missing }: Failure): number => {
    // A move to a valid pose is refused too if no path leads there, and a tip in view is sometimes missed.
    if (missing === 'refused') return isAllowed(geometry, jointAngles(arm, command)) ? 0.1 : 1;
    const tip = chain.predict(arm, command);
    if (visible) return isInside(visible, tip) ? 0.1 : 1;
    return Math.hypot(tip.x - target.x, tip.y - target.y) < 0.05 ? 0.5 : 1;
  };
  const latest = failures.slice(-FAILURES_WEIGHED);
  return normalised(
    members.map(({ arm, weight }) => ({
      arm,
      weight: latest.reduce((product, failure) => product * likelihood(arm, failure), weight),
    })),
  );
}

export function normalised(members: readonly Member[]): Member[] {
  const total = members.reduce((sum, { weight }) => sum + weight, 0);
  return members.map(({ arm, weight }) => ({ arm, weight: weight / total }));
}
