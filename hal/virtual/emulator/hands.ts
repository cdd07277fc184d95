import { LimberError } from '../../../base/errors.ts';
import { round } from '../../../base/numbers.ts';
import { degrees, type Point, radians } from '../../../base/plane.ts';
import { checkJoint } from '../../model/joint.ts';
import { toShaft } from '../../rig/calibration.ts';
import type { RigFile } from '../../rig-file.ts';
import type { VirtualArm } from '../arm.ts';

/** The arm as a protractor and a ruler show it. */
export interface Sight {
  /** Whole degrees from straight, clockwise from above. */
  joints: number[];
  /** Metres, to the millimetre. */
  tip: Point;
  jammed: number[];
  torque: boolean;
}

/** What a person at the bench can see of the arm, and do to it. */
export class Hands {
  constructor(
    private readonly file: RigFile,
    private readonly arm: VirtualArm,
    private readonly servos: { readonly energised: boolean },
  ) {}

  look(): Sight {
    const { arm } = this;
    const { x, y } = arm.tip();
    return {
      joints: arm.jointAngles().map((angle) => round(degrees(angle), 0)),
      tip: { x: round(x, 3), y: round(y, 3) },
      jammed: arm.mountings.flatMap(({ servo }, joint) => (arm.jammed.has(servo) ? joint : [])),
      torque: this.servos.energised,
    };
  }

  /** Jams a joint where it is, or after turning it to an angle. The host is not told. */
  jam(joint: number, angle?: number): void {
    if (angle !== undefined) this.turn(joint, angle);
    this.arm.jammed.add(this.servoOf(joint));
  }

  free(joint: number): void {
    this.arm.jammed.delete(this.servoOf(joint));
  }

  turn(joint: number, angle: number): void {
    const servo = this.servoOf(joint);
    if (!(Math.abs(angle) <= Math.PI)) throw new LimberError('bad-input', 'Expected an angle from -180° to 180°.');
    if (this.arm.jammed.has(servo)) throw new LimberError('wrong-state', `Joint ${joint} is jammed. Free it first.`);
    if (this.servos.energised) throw new LimberError('wrong-state', 'The servos hold the arm: their torque is on.');
    this.arm.turn(servo, toShaft(this.arm.mountings[joint], angle));
  }

  /** Puts each joint that is not jammed at its rest angle. */
  rest(): void {
    const { jammed } = this.look();
    for (const [joint, { rest }] of this.file.joints.entries()) {
      if (!jammed.includes(joint)) this.turn(joint, radians(rest));
    }
  }

  private servoOf(joint: number): number {
    checkJoint(joint, this.arm.mountings.length);
    // A moving shaft is first brought to where it is by now.
    this.arm.jointAngles();
    return this.arm.mountings[joint].servo;
  }
}
