import { CENTRE, createBoard } from './lattice.ts';
import { type Link, stepTo } from './linkage.ts';

/** The robot in `state`, with `shift` added to each cell, has `inside` blocks in the reach. */
export interface Placement {
  inside: number;
  state: number;
  shift: number;
}

/** For each shift, counted from the centre, how many of the blocks that have voted it would put in the reach. */
const votes = createBoard();

/** Adds a block's vote to each shift that takes it into the reach, and gives the highest count among those. */
function vote(cell: number, reach: readonly number[]): number {
  let most = 0;
  for (let index = 0; index < reach.length; index++) {
    const count = ++votes[CENTRE + reach[index] - cell];
    if (count > most) most = count;
  }
  return most;
}

function retract(cell: number, reach: readonly number[]): void {
  for (let index = 0; index < reach.length; index++) votes[CENTRE + reach[index] - cell]--;
}

/** The bit of the outermost hinge that moves a link; above every bit for a link that none moves. */
function lastBit({ movedBy }: Link): number {
  return movedBy & -movedBy || 1 << 30;
}

/**
 * The state and shift that put the most blocks in the reach, by branch and bound. Blocks vote from the base outward and
 * states are taken in order, so each state keeps the votes of the blocks that it shares with the one before. It is given
 * up as soon as its remaining blocks could not beat the best.
 */
export function placeCopy(links: readonly Link[], states: readonly number[], reach: readonly number[]): Placement {
  let best: Placement = { inside: 0, state: 0, shift: 0 };
  if (reach.length === 0) return best;
  const voters = links.map((_, link) => link).sort((a, b) => lastBit(links[b]) - lastBit(links[a]));
  const cells = links.map(() => CENTRE);
  /** `most[count]` is the highest vote once `count` blocks have voted. */
  const most = [0];
  let voted = 0;
  let previous = 0;
  for (const state of Int32Array.from(states).sort()) {
    while (voted > 0 && lastBit(links[voters[voted - 1]]) <= (state ^ previous)) retract(cells[voters[--voted]], reach);
    previous = state;
    while (voted < links.length && most[voted] + links.length - voted > best.inside) {
      const link = voters[voted++];
      if (link > 0) cells[link] = cells[links[link].parent] + stepTo(links[link], state);
      most[voted] = Math.max(most[voted - 1], vote(cells[link], reach));
    }
    const inside = most[voted];
    if (inside > best.inside) best = { inside, state, shift: shiftWith(inside, cells, reach) };
    if (best.inside === Math.min(links.length, reach.length)) break;
  }
  while (voted > 0) retract(cells[voters[--voted]], reach);
  return best;
}

function shiftWith(count: number, cells: readonly number[], reach: readonly number[]): number {
  for (const cell of cells) {
    for (const target of reach) if (votes[CENTRE + target - cell] === count) return target - cell;
  }
  return 0;
}
