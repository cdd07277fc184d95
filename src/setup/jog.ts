import { LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { degrees, radians } from '../../base/plane.ts';
import { planOneJoint } from '../../hal/guard.ts';
import type { Angles, Range } from '../../hal/model/geometry.ts';
import { checkJoint } from '../../hal/model/joint.ts';
import { toShaft } from '../../hal/rig/calibration.ts';
import type { Lease } from '../../hal/rig/lease.ts';
import type { Rig } from '../../hal/rig.ts';

/** Plain to the eye and to a tracker, and within what an uncalibrated rig allows. */
export const TEST_TURN = radians(10);

/** Where a joint was sent, in degrees. */
export interface JointPosition {
  joint: number;
  degrees: number;
  /** The servo's own angle from its centre. If the joint is straight now, this is its zero. */
  servoDegrees: number;
}

/** Where the arm is; a disabled one without feedback will start from its rest pose. */
export function startingPose(rig: Rig): Angles {
  return rig.pose() ?? rig.parts.rest;
}

/** Throws if this joint cannot get there by itself, so that a caller can find out before turning torque on. */
export async function checkJog(rig: Rig, joint: number, angle: number): Promise<void> {
  checkJoint(joint, rig.geometry.links.length);
  if (rig.fixed.has(joint)) throw new LimberError('wrong-state', `Joint ${joint} is fixed in place (\`fixedAt\`).`);
  if (!rig.parts.guarded) return;
  // Left to itself, the guard would get round an obstacle by swinging the other joints.
  const from = startingPose(rig);
  await planOneJoint(rig.geometry, { from, rest: from, joint, angle });
}

/** Moves one joint of an enabled arm through the guard, and holds the others. */
export async function jog(
  rig: Rig,
  lease: Lease,
  joint: number,
  angle: number,
  signal?: AbortSignal,
): Promise<JointPosition> {
  await checkJog(rig, joint, angle);
  await lease.moveTo(lease.command.with(joint, angle), signal);
  const jammedAt = rig.jams.get(joint);
  if (jammedAt === undefined) return positionOf(rig, lease, joint);
  const where = `Joint ${joint} jammed at ${round(degrees(jammedAt), 1)}°, short of ${round(degrees(angle), 1)}°`;
  throw new LimberError('servo-error', `${where}. Free it; if that is its stop, enter a narrower one.`);
}

export function positionOf(rig: Rig, lease: Lease, joint: number): JointPosition {
  const angle = lease.command[joint];
  const shaft = toShaft(rig.parts.calibration[joint], angle);
  return { joint, degrees: round(degrees(angle), 2), servoDegrees: round(degrees(shaft), 2) };
}

/** A test turn from `angle`: towards straight, unless a stop is in the way. */
export function testTurn(angle: number, { min, max }: Range): number {
  const turn = angle > 0 ? -TEST_TURN : TEST_TURN;
  return angle + turn >= min && angle + turn <= max ? turn : -turn;
}
