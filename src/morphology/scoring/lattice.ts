import type { Point } from '../../../base/plane.ts';
import { DIRECTIONS, LIMITS } from '../robot.ts';

// The scorer writes a cell as one number, so that a step or a translation is an addition and a look-up is an index.
// The first block lies at the centre, and the lattice is wide enough for a copy that only just touches the reach.
const RADIUS = 2 * LIMITS.blocks + 1;
const WIDTH = 2 * RADIUS + 1;

const CENTRE = RADIUS * WIDTH + RADIUS;

/** What one step in each direction adds to a cell. */
export const STEPS = DIRECTIONS.map(({ x, y }) => y * WIDTH + x);

export function cellOf({ x, y }: Point, centre: Point): number {
  return (CENTRE + (y - centre.y) * WIDTH + x - centre.x) | 0;
}

export function pointOf(cell: number, centre: Point): Point {
  return { x: (cell % WIDTH) - RADIUS + centre.x, y: Math.floor(cell / WIDTH) - RADIUS + centre.y };
}

/** A byte for each cell. Boards are kept from one robot to the next, so whoever marks one wipes it again. */
export function createBoard(): Uint8Array {
  return new Uint8Array(WIDTH * WIDTH);
}
