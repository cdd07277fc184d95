import { greatest, group, sum } from 'd3-array';
import { round } from '../../../base/numbers.ts';
import { degrees } from '../../../base/plane.ts';
import type { Belief } from '../../api/belief.ts';
import type { Explanation } from './accounts.ts';
import { MODES } from './priors.ts';

/** Explanations less likely than this are left out of the sums. */
const NEGLIGIBLE = 1e-5;
/** No model is certain of a real arm. */
const SUREST = 0.99;

function phrase({ kind, joint, value }: Belief['faults'][number]): string {
  if (kind === 'stuck') return `joint ${joint} stuck near ${round(value, 0)}°`;
  if (kind === 'offset') return `joint ${joint} offset by about ${round(value, 0)}°`;
  return Math.abs(value + 1) < 0.15 ? `joint ${joint} reversed` : `joint ${joint} with a gain near ${value}`;
}

/** One letter for each mode, which modes with the same kinds of fault share. */
const LETTERS = MODES.map(({ kinds }) => 65 + MODES.findIndex((other) => other.kinds.join() === kinds.join()));

function namesOf(modes: readonly number[]): string {
  return String.fromCharCode(...modes.map((mode) => LETTERS[mode]));
}

function stated(explanations: readonly Explanation[]): number {
  return round(
    Math.min(
      SUREST,
      explanations.reduce((sum, { probability }) => sum + probability, 0),
    ),
    3,
  );
}

/** Explanations that name the same joints and kinds of fault are one diagnosis, whose probability is their sum. */
export function diagnose(all: readonly Explanation[]): Belief {
  const explanations = all.filter(({ probability }) => probability > NEGLIGIBLE);
  const diagnoses = group(explanations, ({ fit }) => namesOf(fit.modes)).values();
  const best = greatest(diagnoses, (members) => sum(members, ({ probability }) => probability)) ?? all;
  const { modes, parameters } = best[0].fit;
  const faults = modes.flatMap((mode, joint) =>
    MODES[mode].kinds.map((kind) => ({
      kind,
      joint,
      value: kind === 'gain' ? round(parameters[3 * joint + 1], 2) : round(degrees(parameters[3 * joint]), 1),
      probability: stated(explanations.filter(({ fit }) => MODES[fit.modes[joint]].kinds.includes(kind))),
    })),
  );
  const probability = stated(best);
  const strange = best.filter(({ account, fit }) => account.fitter.priors.conditions[fit.condition].strange);
  const parts = faults.map(phrase);
  if (stated(strange) > probability / 2) parts.push('an error that no joint fault explains');
  const finding = parts.join(', and ') || 'no fault';
  return {
    summary: probability >= 0.5 ? finding : `cannot tell yet; the best guess is ${finding}`,
    probability,
    faults,
  };
}
