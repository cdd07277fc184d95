import type { Fit, Fitter } from './fit.ts';
import { type Hypothesis, MODES, SOUND, USUAL } from './priors.ts';

/** How far below the best log weight a hypothesis is not worth fitting further, and not worth keeping. */
const HOPELESS = 14;
/** How far below the best log weight a neighbour must stay, even if it fitted as well as any, to be passed over. */
const UNPROMISING = 5;
/** The cost of looking at a neighbour, in `Fitter.work`. */
const LOOK = 30;
/** The share of the work that may go to fitting earlier hypotheses again. */
const REFIT_SHARE = 0.25;
/** The density, per square metre, above which a reading counts as foreseen: about that of a 2 cm miss. */
const FORESEEN = 300;

/** A hash; a rare clash only skips one hypothesis. */
function keyOf(modes: readonly number[], condition = USUAL): number {
  let key = condition + 1;
  for (const mode of modes) key = (Math.imul(key, 1_000_003) + mode) & 0x3fffffff;
  return key;
}

/**
 * The hypotheses that explain a set of measurements, best first. There are too many to list, so it fits the `earlier`
 * ones again, and then the neighbours of the best that it has, until `budget` is spent.
 */
export function searchHypotheses(fitter: Fitter, earlier: readonly Fit[], budget: number): Fit[] {
  const { priors } = fitter;
  const { conditions, links } = priors;
  const tried = new Set<number>();
  const expanded = new Set<number>();
  const fits: Fit[] = [];
  let best = -Infinity;
  let bestLikelihood = -Infinity;
  /** Once the best hypothesis predicts the latest reading well, there is less to gain; while none does, more. */
  const allowance = (): number => {
    if (fitter.measurements.length < 3) return budget;
    const density = Math.exp(best - earlier[0].logWeight);
    return budget * (density > FORESEEN ? 0.3 : 2);
  };
  const consider = (hypothesis: Hypothesis, start?: readonly number[]): void => {
    const key = keyOf(hypothesis.modes, hypothesis.condition);
    if (tried.has(key)) return;
    tried.add(key);
    const fit = fitter.fit(hypothesis, start, best - HOPELESS);
    if (!Number.isFinite(fit.logWeight)) return;
    best = Math.max(best, fit.logWeight);
    bestLikelihood = Math.max(bestLikelihood, fit.logWeight - priors.logProbability(fit));
    if (fit.logWeight > best - HOPELESS) fits.push(fit);
  };
  const expand = (parent: Fit): void => {
    expanded.add(keyOf(parent.modes));
    for (const condition of conditions.keys()) consider({ modes: parent.modes, condition }, parent.parameters);
    for (const modes of neighbours(parent.modes)) {
      if (fitter.work > 1.5 * allowance()) return;
      fitter.work += LOOK;
      const neighbour = { modes, condition: parent.condition };
      if (priors.logProbability(neighbour) + bestLikelihood < best - UNPROMISING) continue;
      if (!tried.has(keyOf(modes, parent.condition))) consider(neighbour, startFrom(parent, modes, fitter));
    }
  };

  for (const fit of earlier) {
    if (fitter.work > REFIT_SHARE * budget) break;
    consider(fit, fit.parameters);
  }
  const sound = links.map(() => SOUND);
  for (const condition of conditions.keys()) consider({ modes: sound, condition });
  for (const mode of MODES.keys()) consider({ modes: sound.map(() => mode), condition: USUAL });
  while (fitter.work < allowance()) {
    let parent: Fit | undefined;
    for (const fit of fits) {
      if ((!parent || fit.logWeight > parent.logWeight) && !expanded.has(keyOf(fit.modes))) parent = fit;
    }
    if (!parent || parent.logWeight < best - HOPELESS) break;
    expand(parent);
  }
  return fits.filter(({ logWeight }) => logWeight > best - HOPELESS).sort((a, b) => b.logWeight - a.logWeight);
}

/** One joint in another mode, or two adjacent joints with their modes swapped. */
function neighbours(modes: readonly number[]): number[][] {
  const found: number[][] = [];
  for (let joint = 1; joint < modes.length; joint++) {
    if (modes[joint] !== modes[joint - 1])
      found.push(modes.with(joint, modes[joint - 1]).with(joint - 1, modes[joint]));
  }
  for (let mode = 0; mode < MODES.length; mode++) {
    for (let joint = 0; joint < modes.length; joint++) if (mode !== modes[joint]) found.push(modes.with(joint, mode));
  }
  return found;
}

/** The parent's parameters, where each joint that changed its mode keeps its latest angle if the new mode lets it. */
function startFrom(parent: Fit, modes: readonly number[], { measurements }: Fitter): number[] {
  const start = parent.parameters.slice();
  const { command } = measurements[measurements.length - 1];
  for (let joint = 0; joint < modes.length; joint++) {
    if (modes[joint] === parent.modes[joint]) continue;
    const { gain, offsetSpread } = MODES[modes[joint]];
    start[3 * joint] = offsetSpread ? start[3 * joint] + (start[3 * joint + 1] - gain) * command[joint] : 0;
    start[3 * joint + 1] = gain;
  }
  return start;
}
