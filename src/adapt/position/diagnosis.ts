import { round } from '../../../base/numbers.ts';
import { degrees } from '../../../base/plane.ts';
import type { Belief } from '../../api/belief.ts';
import type { Explanation } from './accounts.ts';
import type { Fit } from './fit.ts';
import { MODES, type Mode } from './priors.ts';

type NamedFault = Omit<Belief['faults'][number], 'probability'>;

const KINDS: Record<Mode['name'], NamedFault['kind'][]> = {
  sound: [],
  stuck: ['stuck'],
  offset: ['offset'],
  weak: ['gain'],
  reversed: ['gain'],
  slipping: ['gain', 'offset'],
};

/** Explanations less likely than this are left out of the sums. */
const NEGLIGIBLE = 1e-5;

function faultsOf({ modes, parameters }: Fit): NamedFault[] {
  return modes.flatMap((mode, joint) =>
    KINDS[MODES[mode].name].map((kind) => ({
      kind,
      joint,
      value: kind === 'gain' ? round(parameters[3 * joint + 1], 2) : round(degrees(parameters[3 * joint]), 1),
    })),
  );
}

function phrase({ kind, joint, value }: NamedFault): string {
  if (kind === 'stuck') return `joint ${joint} stuck near ${round(value, 0)}°`;
  if (kind === 'offset') return `joint ${joint} offset by about ${round(value, 0)}°`;
  return Math.abs(value + 1) < 0.15 ? `joint ${joint} reversed` : `joint ${joint} with a gain near ${value}`;
}

/** Explanations that name the same joints and kinds of fault are one diagnosis, whose probability is their sum. */
export function diagnose(explanations: readonly Explanation[]): Belief {
  const diagnoses = new Map<string, { faults: NamedFault[]; probability: number; strange: number }>();
  const marginals = new Map<string, number>();
  for (const { account, fit, probability } of explanations) {
    if (probability < NEGLIGIBLE) break;
    const faults = faultsOf(fit);
    const keys = faults.map(({ kind, joint }) => kind + joint);
    for (const key of keys) marginals.set(key, (marginals.get(key) ?? 0) + probability);
    const diagnosis = diagnoses.get(keys.join()) ?? { faults, probability: 0, strange: 0 };
    diagnosis.probability += probability;
    if (account.fitter.priors.conditions[fit.condition].strange) diagnosis.strange += probability;
    diagnoses.set(keys.join(), diagnosis);
  }
  const { faults, probability, strange } = [...diagnoses.values()].reduce((a, b) =>
    b.probability > a.probability ? b : a,
  );
  const parts = faults.map(phrase);
  if (strange > probability / 2) parts.push('an error that no joint fault explains');
  const finding = parts.join(', and ') || 'no fault';
  // No model is certain of a real arm.
  const stated = (value: number): number => round(Math.min(value, 0.99), 3);
  return {
    summary: probability >= 0.5 ? finding : `cannot tell yet; the best guess is ${finding}`,
    probability: stated(probability),
    faults: faults.map((fault) => ({ ...fault, probability: stated(marginals.get(fault.kind + fault.joint) ?? 0) })),
  };
}
