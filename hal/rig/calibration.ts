import { radians } from '../../base/plane.ts';
import type { Range } from '../model/geometry.ts';

/** How a joint's angle maps to its servo's: `shaft = zero + scale·joint`, with a negative scale if it is reversed. */
export interface JointCalibration {
  zero: number;
  scale: number;
}

/** From a rig file's words, in which the zero is in degrees. */
export function calibrationOf({
  zero,
  direction,
  scale,
}: {
  zero: number;
  direction: number;
  scale: number;
}): JointCalibration {
  return { zero: radians(zero), scale: direction * scale };
}

export function toShaft({ zero, scale }: JointCalibration, joint: number): number {
  return zero + scale * joint;
}

export function toJoint({ zero, scale }: JointCalibration, shaft: number): number {
  return (shaft - zero) / scale;
}

/** The part of a joint's stops that its servo can travel to. */
export function narrowStops(stops: Range, travel: Range, calibration: JointCalibration): Range {
  const ends = [toJoint(calibration, travel.min), toJoint(calibration, travel.max)];
  return { min: Math.max(stops.min, Math.min(...ends)), max: Math.min(stops.max, Math.max(...ends)) };
}
