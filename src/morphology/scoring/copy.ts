import { LimberError } from '../../../base/errors.ts';
import { LIMITS } from '../robot.ts';
import { createBoard } from './lattice.ts';
import { type Link, placeLink } from './linkage.ts';

/** The robot in `state`, with `shift` added to each cell, has `outside` blocks that are not in the reach. */
export interface Placement {
  state: number;
  shift: number;
  outside: number;
}

/** 1 on the cells of the reach; 2, for a moment, on those where a known shift has put the link in hand. */
const inReach = createBoard();

/** A stack of candidates, each `shift << 8 | outside`: those that are left after the first link, the second, and so on. */
let candidates = new Int32Array(4096);

/**
 * Adds a link on `cell` to the candidates from `start` to `end`. Those that still have fewer than `bound` blocks outside
 * are stacked after them, and the new top is returned.
 */
function narrow(start: number, end: number, cell: number, bound: number): number {
  const stack = candidates;
  let top = end;
  for (let index = start; index < end; index++) {
    const candidate = stack[index] + 1 - inReach[cell + (stack[index] >> 8)];
    stack[top] = candidate;
    top += +((candidate & 255) < bound);
  }
  return top;
}

/** Stacks the shifts that put `cell` in the reach and were no candidates yet: they left all `earlier` links outside. */
function widen(start: number, end: number, cell: number, earlier: number, reach: readonly number[]): number {
  const stack = candidates;
  let top = end;
  for (let index = start; index < end; index++) inReach[cell + (stack[index] >> 8)] <<= 1;
  for (const target of reach) {
    if (inReach[target] === 1) stack[top++] = ((target - cell) << 8) | earlier;
    inReach[target] = 1;
  }
  return top;
}

/**
 * The state and shift that leave the fewest blocks outside the reach, by branch and bound. Links are added from the base
 * outward and states come in order, so each state starts from the candidates of the links that it shares with the last.
 */
export function placeCopy(links: readonly Link[], states: Int32Array, reach: readonly number[]): Placement {
  const best: Placement = { state: 0, shift: 0, outside: links.length };
  if (reach.length === 0) return best;
  for (const cell of reach) inReach[cell] = 1;
  /** With `count` links added, the candidates lie from `edges[count]` to `edges[count + 1]`. */
  const edges = [0, 0];
  let added = 0;
  let steps = 0;
  for (let index = 0; index < states.length && best.outside > 0 && steps <= LIMITS.copySteps; index++) {
    const state = states[index];
    while (added > 0 && links[added - 1].bit <= (state ^ states[index - 1])) added--;
    for (; added < links.length && (added < best.outside || edges[added] < edges[added + 1]); added++) {
      const [start, end] = [edges[added], edges[added + 1]];
      reserve(2 * end - start + reach.length);
      steps += end - start;
      const cell = placeLink(links[added], state);
      const top = narrow(start, end, cell, best.outside);
      edges[added + 2] = added < best.outside ? widen(end, top, cell, added, reach) : top;
    }
    for (let at = edges[added]; at < edges[added + 1]; at++) {
      const outside = candidates[at] & 255;
      if (outside < best.outside) Object.assign(best, { state, shift: candidates[at] >> 8, outside });
    }
  }
  for (const cell of reach) inReach[cell] = 0;
  if (steps > LIMITS.copySteps) {
    const limit = `${LIMITS.copySteps / 1e6} million steps, which is the limit`;
    throw new LimberError('too-large', `Fitting a copy into this robot's reach takes more than ${limit}.`);
  }
  return best;
}

function reserve(size: number): void {
  if (size <= candidates.length) return;
  const larger = new Int32Array(2 * size);
  larger.set(candidates);
  candidates = larger;
}
