import { radians } from '../../base/plane.ts';
import { type Angles, DEFAULT_GEOMETRY, type Geometry } from '../model/geometry.ts';
import type { Servos } from '../servos/servos.ts';
import type { Frame } from '../trackers/frame.ts';
import type { Tracker } from '../trackers/tracker.ts';
import type { JointCalibration } from './calibration.ts';

/** What a rig is made of. */
export interface RigParts {
  name: string;
  servos: Servos;
  tracker: Tracker;
  geometry: Geometry;
  /** Null while the tracker's frame is neither registered nor declared; no trial runs then. */
  frame: Frame | null;
  calibration: readonly JointCalibration[];
  /** Until the zeros, directions and stops are known, joints move one at a time, slowly, within ±15°. */
  calibrated: boolean;
  /** Where an arm without feedback starts and parks, and the guard's first detour. */
  rest: Angles;
  /** Radians a second. */
  speed: number;
  /** How long the arm takes to stop swaying after a move. */
  settleMs: number;
  /** False only for a simulated arm, to which stops and collisions mean nothing. */
  guarded: boolean;
  /** A built-in mock has no operator to confirm its rest pose. */
  unattended?: boolean;
  /** Where a simulated arm's joints really are. It is recorded beside each measurement, and never shown to a strategy. */
  truth?: () => Angles;
  /** Runs before the first connection, to keep other processes from this arm. What it returns runs after closing. */
  reserve?: () => Promise<() => void>;
}

export type RigOptions = Pick<RigParts, 'servos' | 'tracker'> & Partial<RigParts>;

export const DEFAULT_SPEED_DEGREES = 30;

export function withDefaults(options: RigOptions): RigParts {
  const geometry = options.geometry ?? DEFAULT_GEOMETRY;
  return {
    name: 'custom',
    frame: 'arm',
    calibration: geometry.links.map(() => ({ zero: 0, scale: 1 })),
    calibrated: true,
    rest: geometry.links.map(() => 0),
    speed: radians(DEFAULT_SPEED_DEGREES),
    settleMs: 0,
    guarded: true,
    ...options,
    geometry,
  };
}
