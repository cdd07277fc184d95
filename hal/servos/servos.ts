import type { DeviceListener } from '../device.ts';
import type { Angles, Range } from '../model/geometry.ts';

export interface ServoAbilities {
  /** Angles are measured. Without feedback they are what was commanded, arrival is timed, and no jam is seen. */
  feedback: boolean;
  /** The device halts by itself when the host falls silent. Without one, the driver paces motion in small steps. */
  watchdog: boolean;
  /** The device acknowledges a stop. */
  confirmedStop: boolean;
}

export interface JointOutcome {
  /** `halted`: stopped short because another joint jammed. `unknown`: sent, but nothing can tell whether it arrived. */
  outcome: 'arrived' | 'jammed' | 'halted' | 'unknown';
  angle: number;
}

export interface ServoStatus {
  /** Null while it is not known. */
  angle: number | null;
  /** Why the servo is not fit to move: it does not answer, or has latched an error. */
  problem?: string;
  /** Hot enough that a campaign should wait. */
  warm?: boolean;
  /** As a share of the servo's full torque. */
  load?: number;
  volts?: number;
  celsius?: number;
}

export interface MoveOptions {
  /** Radians a second, for the joint with the furthest to go. */
  speed: number;
  signal: AbortSignal;
}

/**
 * The arm's servos. A driver only translates: state, limits and calibration belong to the rig. Its angles are shaft
 * angles, in radians from each servo's own centre.
 *
 * Every call has a deadline and fails with a `LimberError` that has a hardware code. `stop` and `status` may be called
 * during a move; other calls come one at a time.
 */
export interface Servos {
  /** Settled once `connect` has resolved. */
  readonly abilities: ServoAbilities;
  /** The shaft angles that each servo can be sent to, where the device limits them. Settled as `abilities` is. */
  readonly travel?: readonly Range[];

  /**
   * Opens the device and checks that it is the expected one; after a fault, finds it again and clears what can be
   * cleared. Moves nothing. Fails with `port-unavailable`, `device-timeout` or `device-error`.
   */
  connect(listener: DeviceListener): Promise<void>;

  /**
   * Turns torque on without a jump: with feedback, where the joints are; without, one joint at a time at `assumed`,
   * the pose that the operator has put the arm in. Rejects with the signal's reason once it aborts.
   */
  enable(assumed: Angles, signal: AbortSignal): Promise<void>;

  /** Turns torque off. Harmless if it is off. */
  disable(): Promise<void>;

  /**
   * Moves all joints together along the straight line in joint space, and resolves when they are still. A jam is an
   * outcome, not an error: all joints halt, and the jammed one stops straining. Once `signal` aborts, nothing more of
   * this move is sent, and it rejects with the signal's reason; halting the joints is left to `stop`.
   */
  move(goal: Angles, options: MoveOptions): Promise<JointOutcome[]>;

  /**
   * Halts all joints and holds them, ahead of anything queued; a later `move` works again. Never rejects: resolves true
   * only if the device confirmed.
   */
  stop(): Promise<boolean>;

  /** The latest known angles, with no I/O, kept current during a move. Null while they are not known. */
  pose(): Angles | null;

  /** Asks the device now. One silent or failing servo is a `problem`; only a silent device rejects. */
  status(): Promise<ServoStatus[]>;

  /** Stops talking to a joint that the operator has fixed in place at this angle. May come before `connect`. */
  retire?(joint: number, angle: number): void;

  /** Turns torque off if the device still answers, and releases it. Never rejects. */
  close(): Promise<void>;
}
