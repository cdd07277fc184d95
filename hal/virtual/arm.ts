import type { Point } from '../../base/plane.ts';
import type { Angles, Geometry } from '../model/geometry.ts';
import { tipPosition } from '../model/kinematics.ts';

/** How one joint is really built, whatever the rig file believes. */
export interface Mounting {
  /** The servo that turns this joint: its own number, unless cables are swapped. */
  servo: number;
  /** The shaft angle at which the joint is straight. */
  zero: number;
  /** Shaft angle for each unit of joint angle; negative for a reversed servo. */
  scale: number;
}

/** The physical truth behind simulated and virtual devices: servos turn its shafts, and trackers look at it. */
export class VirtualArm {
  /** Shafts that cannot turn, by servo number. The host is not told. */
  readonly jammed = new Set<number>();
  private readonly angles: number[];
  private motion: () => void = () => {};

  constructor(
    readonly geometry: Geometry,
    readonly mountings: readonly Mounting[] = geometry.links.map((_, servo) => ({ servo, zero: 0, scale: 1 })),
  ) {
    this.angles = geometry.links.map(() => 0);
  }

  /** A device that moves with time gives the function that turns the shafts to where they are by now. */
  drivenBy(motion: () => void): void {
    this.motion = motion;
  }

  /** Turns a shaft unless it is jammed, and returns where it is. */
  turn(servo: number, angle: number): number {
    if (!this.jammed.has(servo)) this.angles[servo] = angle;
    return this.angles[servo];
  }

  /** Where a shaft was last turned to. */
  shaft(servo: number): number {
    return this.angles[servo];
  }

  jointAngles(): Angles {
    this.motion();
    return this.mountings.map(({ servo, zero, scale }) => (this.angles[servo] - zero) / scale);
  }

  tip(): Point {
    return tipPosition(this.geometry, this.jointAngles());
  }
}
