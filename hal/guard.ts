import { LimberError } from '../base/errors.ts';
import { findDetour } from './guard/detour.ts';
import { Limits } from './guard/limits.ts';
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

/** Finds a path that stays within the stops and clear of collisions all the way. Throws `refused` if there is none. */
export async function planPath(geometry: Geometry, { from, to, rest, held }: MoveRequest): Promise<Path> {
  const limits = new Limits(geometry, from);
  const violation = limits.violation(to);
  if (violation) throw new LimberError('refused', `The guard refused the move: ${violation}.`);

  const stops = geometry.stops.map((range, joint) => (held.has(joint) ? { min: to[joint], max: to[joint] } : range));
  const waypoints = limits.clearShare(from, to) === 1 ? [to] : await findDetour(limits, { from, to, rest, stops });
  if (!waypoints)
    throw new LimberError('refused', 'The guard refused the move: every path that it tried has a collision.');
  return { waypoints, slow: limits.startsPastLimit };
}

/** As `planPath`, for a move in which no other joint may take part. */
export function planOneJoint(
  geometry: Geometry,
  { from, rest, joint, angle }: Pick<MoveRequest, 'from' | 'rest'> & { joint: number; angle: number },
): Promise<Path> {
  const held = new Set([...from.keys()].filter((other) => other !== joint));
  return planPath(geometry, { from, to: from.with(joint, angle), rest, held });
}
