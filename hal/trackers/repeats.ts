import type { Point } from '../../base/plane.ts';

const WINDOW = 12;
/** Flicker between two steps of a coarse tracker turns at 2 values, or at 4 if a move falls within the window. */
const TURNS_OF_NOISE = 5;

/**
 * Tells a frozen tracker from a coarse one that looks at a still marker. Both repeat themselves; but a tracker whose
 * noise has been seen to span several of its steps cannot honestly report the very same numbers for long.
 */
export class Repeats {
  jitters = false;
  private readonly recent: Point[] = [];

  /** Takes in the next position, and says whether it is exactly the last one. */
  add(position: Point): boolean {
    const last = this.recent.at(-1);
    if (this.recent.push(position) > WINDOW) this.recent.shift();
    this.jitters ||= this.turns('x') >= TURNS_OF_NOISE || this.turns('y') >= TURNS_OF_NOISE;
    return position.x === last?.x && position.y === last.y;
  }

  /** At how many different values a coordinate has lately reversed its direction. */
  private turns(axis: keyof Point): number {
    const values = this.recent.map((position) => position[axis]);
    return new Set(values.filter((value, at) => (value - values[at - 1]) * (value - values[at + 1]) > 0)).size;
  }
}
