import { createBoard, STEPS, wipe } from './lattice.ts';
import { type Link, layOut } from './linkage.ts';

const EFFECTOR = 1;
const OTHER = 2;
const kindAt = createBoard();
const inReach = createBoard();

/** The links of the electromagnets that some legal move carries. */
export function findEffectors(links: readonly Link[], states: readonly number[]): number[] {
  const everTurned = states.reduce((bits, state) => bits | state, 0);
  const effectors: number[] = [];
  for (let link = 0; link < links.length; link++) {
    if (links[link].type === 'E' && links[link].movedBy & everTurned) effectors.push(link);
  }
  return effectors;
}

/** The cells that are, in some state, empty and next to an end-effector but to no other block. */
export function findReach(links: readonly Link[], states: readonly number[], effectors: readonly number[]): number[] {
  const reach: number[] = [];
  if (effectors.length === 0) return reach;
  const cells: number[] = [];
  for (const state of states) {
    for (const cell of layOut(links, state, cells)) kindAt[cell] = OTHER;
    for (const link of effectors) kindAt[cells[link]] = EFFECTOR;
    for (const link of effectors) {
      for (let face = 0; face < 4; face++) {
        const cell = cells[link] + STEPS[face];
        if (inReach[cell] || kindAt[cell] || STEPS.some((step) => kindAt[cell + step] === OTHER)) continue;
        inReach[cell] = 1;
        reach.push(cell);
      }
    }
    wipe(kindAt, cells);
  }
  wipe(inReach, reach);
  return reach;
}
