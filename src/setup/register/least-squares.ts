import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { addGram, cholesky, solveCholesky } from '../../../base/linear-algebra.ts';

export interface Solution {
  parameters: number[];
  /** The sum of the squared residuals. */
  cost: number;
}

const MAX_STEPS = 100;
const MAX_DAMPING = 1e8;
/** For finite differences; it suits parameters of about unit size. */
const NUDGE = 1e-7;

/** Levenberg and Marquardt's method: each step solves `(JᵀJ + λ·diag JᵀJ)·δ = −Jᵀr`, with λ raised until it helps. */
export async function leastSquares(
  residualsOf: (parameters: number[]) => number[],
  start: number[],
): Promise<Solution> {
  const size = start.length;
  let best = { parameters: start, cost: dot(residualsOf(start)) };
  let damping = 1e-3;
  for (let step = 0; step < MAX_STEPS; step++) {
    // Torque is on, so heartbeats and a stop must not wait for this.
    await yieldToEvents();
    const { parameters, cost } = best;
    const residuals = residualsOf(parameters);
    const slopes = parameters.map((value, index) =>
      residualsOf(parameters.with(index, value + NUDGE)).map((nudged, row) => (nudged - residuals[row]) / NUDGE),
    );
    const normal = new Float64Array(size * size);
    addGram(normal, Float64Array.from(slopes.flat()), size, residuals.length);

    for (; damping < MAX_DAMPING && best.cost === cost; damping *= 5) {
      const factor = normal.map((value, at) => (at % (size + 1) ? value : value * (1 + damping) + 1e-12));
      const change = Float64Array.from(slopes, (slope) => -dot(slope, residuals));
      cholesky(factor, size);
      solveCholesky(factor, change);
      const moved = parameters.map((value, index) => value + change[index]);
      const movedCost = dot(residualsOf(moved));
      if (movedCost < cost) best = { parameters: moved, cost: movedCost };
    }
    if (!(best.cost < cost * (1 - 1e-6))) break;
    damping /= 50;
  }
  return best;
}

function dot(a: number[], b = a): number {
  return a.reduce((sum, value, index) => sum + value * b[index], 0);
}
