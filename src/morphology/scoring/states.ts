import { LimberError } from '../../../base/errors.ts';
import { createBoard, STEPS, wipe } from './lattice.ts';
import { type Hinge, type Link, type Linkage, layOut, stepTo } from './linkage.ts';

/** Each link's number plus 1, in the state whose moves are being tried. */
const linkAt = createBoard();

/** Every state that legal moves lead to, nearest to the first state first. */
export function findStates({ links, hinges }: Linkage, maxStates: number): number[] {
  if (links.length === 0) return [];
  const states = [0];
  // A move is legal if the state that it leads to has no new contact, so no state needs a second look.
  const tried = new Set(states);
  const cells: number[] = [];
  const moved = links.map(() => 0);
  for (const state of states) {
    layOut(links, state, cells);
    for (let link = 0; link < links.length; link++) linkAt[cells[link]] = link + 1;
    for (const hinge of hinges) {
      const next = state ^ hinge.bit;
      if (tried.has(next)) continue;
      tried.add(next);
      moved[hinge.pivot] = cells[hinge.pivot];
      if (swingsClear(links, hinge, next, moved)) states.push(next);
    }
    wipe(linkAt, cells);
    if (states.length > maxStates) {
      throw new LimberError('too-large', `The robot has more than ${maxStates} states, which is the limit.`);
    }
  }
  return states;
}

/** A block that landed on another would also touch that one's neighbour, so only contacts are looked for. */
function swingsClear(links: readonly Link[], { pivot, start, end }: Hinge, next: number, moved: number[]): boolean {
  for (let link = start; link < end; link++) {
    moved[link] = moved[links[link].parent] + stepTo(links[link], next);
    for (let face = 0; face < 4; face++) {
      const other = linkAt[moved[link] + STEPS[face]] - 1;
      if (other >= 0 && other !== pivot && (other < start || other >= end)) return false;
    }
  }
  return true;
}
