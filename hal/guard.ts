import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { LimberError } from '../base/errors.ts';
import { round } from '../base/numbers.ts';
import { clamp, degrees, radians } from '../base/plane.ts';
import { Random } from '../base/random.ts';
import { visitGaps } from './model/collisions.ts';
import type { Angles, Geometry } from './model/geometry.ts';

export interface MoveRequest {
  from: Angles;
  to: Angles;
  /** The first detour to try. */
  rest: Angles;
  /** Joints that cannot take part in a detour, since they are locked or jammed. */
  held: ReadonlySet<number>;
}

export interface Path {
  /** The poses to pass through in straight joint-space legs; the last is the goal. */
  waypoints: Angles[];
  /** The arm starts past a limit, so it must creep. */
  slow: boolean;
}

const RANDOM_WAYPOINTS = 300;
/** How many waypoints on the other side each new one is tried against, for detours of three legs. */
const BRIDGES = 4;
/** The least that any point moves between two checked poses, in metres. Half of it is the most that a check can miss. */
const LEAST_STEP = 0.0002;
/** A measured pose may lie this far past a limit from rounding alone, which is no reason to creep. */
const ROUNDING = { metres: 0.002, radians: radians(1) };

/** Finds a path that stays within the stops and clear of collisions all the way. Throws `refused` if there is none. */
export async function planPath(geometry: Geometry, { from, to, rest, held }: MoveRequest): Promise<Path> {
  const limits = new Limits(geometry, from);
  const violation = limits.violation(to);
  if (violation) throw new LimberError('refused', `The guard refused the move: ${violation}.`);
  const through = (...detour: Angles[]): Path => ({ waypoints: [...detour, to], slow: limits.startsPastLimit });
  if (limits.connects(from, to)) return through();

  const random = new Random(0, 'detour');
  const fromStart: Angles[] = [];
  const toGoal: Angles[] = [];
  for (let attempt = 0; attempt <= RANDOM_WAYPOINTS; attempt++) {
    // A stop must not wait for the search.
    await yieldToEvents();
    const spread = random.uniform(0.2, 1);
    const waypoint = geometry.stops.map(({ min, max }, joint) => {
      if (held.has(joint)) return to[joint];
      if (attempt === 0) return rest[joint];
      const centre = attempt % 2 ? (from[joint] + to[joint]) / 2 : rest[joint];
      return clamp(centre + spread * random.uniform(-Math.PI / 2, Math.PI / 2), min, max);
    });
    if (limits.violation(waypoint)) continue;

    const reached = limits.connects(from, waypoint);
    const leadsOn = limits.connects(waypoint, to);
    if (reached && leadsOn) return through(waypoint);
    if (!reached && !leadsOn) continue;
    const bridge = (reached ? toGoal : fromStart).slice(-BRIDGES).find((other) => limits.connects(waypoint, other));
    if (bridge) return reached ? through(waypoint, bridge) : through(bridge, waypoint);
    (reached ? fromStart : toGoal).push(waypoint);
  }
  throw new LimberError('refused', 'The guard refused the move: every path that it tried has a collision.');
}

/** The limits as seen from one starting pose: a limit that the start violates may be violated no further. */
class Limits {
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
   * Whether the straight leg between two allowed poses is clear. No point of the arm moves further than
   * `Σ |Δθⱼ|·(length beyond joint j)` over the leg, so each check skips ahead by as much as the smallest gap allows.
   */
  connects(from: Angles, to: Angles): boolean {
    let sweep = 0;
    let turned = 0;
    for (const [joint, length] of this.geometry.links.entries()) {
      turned += Math.abs(to[joint] - from[joint]);
      sweep += turned * length;
    }
    for (let along = 0; along < 1; ) {
      let room = Infinity;
      let index = 0;
      const pose = from.map((angle, joint) => angle + along * (to[joint] - angle));
      visitGaps(this.geometry, pose, (gap) => {
        room = Math.min(room, gap - this.floors[index++]);
      });
      if (room < 0) return false;
      if (sweep === 0) break;
      along += Math.max(room, LEAST_STEP) / sweep;
    }
    return true;
  }
}
