import { round } from '../../base/numbers.ts';
import { clamp, degrees, radians } from '../../base/plane.ts';
import { visitGaps } from '../model/collisions.ts';
import type { Angles, Geometry } from '../model/geometry.ts';

/** The least that any point moves between two checked poses, in metres. Half of it is the most that a check can miss. */
const LEAST_STEP = 0.0002;
/** A measured pose may lie this far past a limit from rounding alone, which is no reason to creep. */
const ROUNDING = { metres: 0.002, radians: radians(1) };

/** The limits as seen from one starting pose: a limit that the start violates may be violated no further. */
export class Limits {
  readonly startsPastLimit: boolean;
  /** The least that each gap may be, in the order of `visitGaps`. */
  private readonly floors: number[] = [];

  constructor(
    private readonly geometry: Geometry,
    private readonly start: Angles,
  ) {
    visitGaps(geometry, start, (gap) => this.floors.push(Math.min(0, gap) - 1e-9));
    this.startsPastLimit =
      this.floors.some((floor) => floor < -ROUNDING.metres) ||
      geometry.stops.some(
        ({ min, max }, joint) => Math.abs(start[joint] - clamp(start[joint], min, max)) > ROUNDING.radians,
      );
  }

  violation(pose: Angles): string | undefined {
    const show = (angle: number): string => `${round(degrees(angle), 1)}°`;
    for (const [joint, { min, max }] of this.geometry.stops.entries()) {
      const angle = pose[joint];
      if (angle >= Math.min(min, this.start[joint]) - 1e-9 && angle <= Math.max(max, this.start[joint]) + 1e-9)
        continue;
      return `joint ${joint} would be at ${show(angle)}, outside its stops of ${show(min)} to ${show(max)}`;
    }
    let collision: string | undefined;
    let index = 0;
    visitGaps(this.geometry, pose, (gap, link, obstacle, other) => {
      if (gap < this.floors[index++]) collision ??= `link ${link} would hit ${obstacle} ${other}`;
    });
    return collision;
  }

  /**
   * How much of the straight leg from an allowed pose is clear, from 0 to 1. No point of the arm moves further than
   * `Σ |Δθⱼ|·(length beyond joint j)` over the leg, so each check skips ahead by as much as the smallest gap allows.
   */
  clearShare(from: Angles, to: Angles): number {
    let sweep = 0;
    let turned = 0;
    for (const [joint, length] of this.geometry.links.entries()) {
      turned += Math.abs(to[joint] - from[joint]);
      sweep += turned * length;
    }
    for (let clear = 0, along = 0; ; ) {
      let room = Infinity;
      let index = 0;
      visitGaps(this.geometry, between(from, to, along), (gap) => {
        room = Math.min(room, gap - this.floors[index++]);
      });
      if (room < 0) return clear;
      if (along === 1) return 1;
      clear = along;
      along = Math.min(1, along + Math.max(room, LEAST_STEP) / sweep);
    }
  }
}

export function between(from: Angles, to: Angles, share: number): Angles {
  return from.map((angle, joint) => angle + share * (to[joint] - angle));
}
