import type { Random } from '../../../base/random.ts';
import type { Explanation } from './accounts.ts';
import type { ArmModel } from './arm-model.ts';

/** One arm of the sample that stands for the posterior. The weights add up to 1. */
export interface Member {
  arm: ArmModel;
  weight: number;
}

const SIZE = 64;
/** Drawing by `probability^TEMPER`, and weighing to make up for it, keeps unlikely explanations in the sample. */
const TEMPER = 0.7;

/** Draws arms from the explanations, by systematic sampling. */
export function drawEnsemble(explanations: readonly Explanation[], effort: number, random: Random): Member[] {
  const readings = explanations[0].account.fitter.measurements.length;
  // Many readings make each draw dearer, and the posterior so narrow that a few draws describe it.
  const size = Math.ceil((SIZE * effort) / Math.max(1, readings / 5));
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

export function normalised(members: readonly Member[]): Member[] {
  const total = members.reduce((sum, { weight }) => sum + weight, 0);
  return members.map(({ arm, weight }) => ({ arm, weight: weight / total }));
}
