import type { Point } from '../../base/plane.ts';
import type { Damage } from '../model/damage.ts';
import type { Angles } from '../model/geometry.ts';
import type { Controller } from '../model/kinematics.ts';
import type { Reading } from '../trackers/tracker.ts';
import type { JointCalibration } from './calibration.ts';

export interface Execution {
  /** The joint angles really sent: the controller's, changed by injected damage and by jams. */
  sent: Angles;
  position: Point | null;
  spread?: number;
  /** Why there is no position. */
  missing?: string;
  jams: { joint: number; angle: number }[];
  truth?: Angles;
}

export interface ExecuteOptions {
  signal?: AbortSignal;
  /** Awaited once the guard has passed the move and before anything moves. If it throws, nothing moves. */
  beforeMove?(damage: Damage): Promise<void>;
}

/**
 * The right to move the arm, held by one owner at a time. A move throws `refused` if the guard finds no way, with nothing
 * moved; a hardware code after a fault; and the reason of whichever signal aborts, once the joints are halted.
 */
export interface Lease {
  /** Aborts when the rig is stopped, faulted or disabled. The lease is void from then on, and should be released. */
  readonly signal: AbortSignal;
  /** What is injected now. */
  readonly damage: Damage;
  /** The angles last asked for, before damage. */
  readonly command: Angles;

  /** One trial: damage, guard, servos, settling, tracker. */
  execute(controller: Controller, options?: ExecuteOptions): Promise<Execution>;
  /** Moves without measuring, with injected damage applied, and waits for the arm to settle. */
  moveTo(command: Angles, signal?: AbortSignal): Promise<void>;
  /** Replaces what is injected, from the next move on. Moves nothing, so no pose can stand in its way. */
  recordDamage(damage: Damage): Promise<void>;
  /** Fresh samples in the tracker's own coordinates. */
  look(signal?: AbortSignal): Promise<Reading>;
  /** Changes what the joints' angles mean. Moves nothing. */
  recalibrate(calibration: readonly JointCalibration[]): void;
  release(): void;
}
