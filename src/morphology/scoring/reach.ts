import { createBoard, STEPS } from './lattice.ts';
import type { Link } from './linkage.ts';
import { Pose } from './pose.ts';

const found = createBoard();

/** The end-effectors, and the cells that are in some state empty and next to one of them but to no other block. */
export function findReach(links: readonly Link[], states: Int32Array): { effectors: Link[]; reach: number[] } {
  let everTurned = 0;
  for (const state of states) everTurned |= state;
  const pose = new Pose(links, everTurned);
  const effectors = links.filter((link) => pose.isEffector(link));
  const reach: number[] = [];
  for (let index = 0; index < states.length && effectors.length > 0; index++) {
    pose.take(states[index]);
    for (const effector of effectors) {
      for (let face = 0; face < 4; face++) {
        const cell = effector.cell + STEPS[face];
        if (found[cell] || !pose.isOpen(cell)) continue;
        found[cell] = 1;
        reach.push(cell);
      }
    }
  }
  pose.lift();
  for (const cell of reach) found[cell] = 0;
  return { effectors, reach };
}
