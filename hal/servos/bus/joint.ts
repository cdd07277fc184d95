import { degrees, radians } from '../../../base/plane.ts';
import type { Range } from '../../model/geometry.ts';
import type { ServoStatus } from '../servos.ts';
import type { BusServo } from './servo.ts';

/** Keeps an overshoot from crossing the encoder's wrap. */
const END_MARGIN = radians(1);
const MAX_PAIR_MISMATCH = radians(15);

/** One servo, or two that face each other. The joint's shaft angle is the first one's. */
export class BusJoint {
  /** A pair's angles run opposite ways, unless one of the two is set to reverse. */
  private readonly sign: 1 | -1;
  /** The second's angle when the first's is 0. Horns never sit quite alike, and ignoring that would make them fight. */
  private readonly mismatch: number;

  /** The servos have just been read, with torque off. */
  constructor(readonly servos: readonly BusServo[]) {
    const [first, mirrored] = servos;
    this.sign = mirrored?.isReversed === first.isReversed ? -1 : 1;
    this.mismatch = mirrored ? mirrored.angle - this.sign * first.angle : 0;
    if (Math.abs(this.mismatch) > MAX_PAIR_MISMATCH) {
      const [found, expected] = [mirrored.angle, this.sign * first.angle].map((angle) => degrees(angle).toFixed(0));
      const advice = 'Mount the two facing each other, with both horns centred.';
      throw mirrored.failure(
        'device-error',
        `is at ${found}°, but mirroring ID ${first.id} means ${expected}°. ${advice}`,
      );
    }
  }

  get angle(): number {
    return this.servos[0].angle;
  }

  get travel(): Range {
    const ends = this.servos.map(({ limits }, index) =>
      [limits.min, limits.max].map((end) => (index === 0 ? end : this.sign * (end - this.mismatch))),
    );
    return {
      min: Math.max(...ends.map((pair) => Math.min(...pair))) + END_MARGIN,
      max: Math.min(...ends.map((pair) => Math.max(...pair))) - END_MARGIN,
    };
  }

  /** Each servo's own angle for the joint's. Fails if one of them cannot go there. */
  targets(angle: number): number[] {
    return this.servos.map((servo, index) => {
      const target = index === 0 ? angle : this.mismatch + this.sign * angle;
      if (servo.accepts(target)) return target;
      throw servo.failure('device-error', `cannot go to ${degrees(target).toFixed(1)}°, beyond its travel.`);
    });
  }

  /** A pair reports its worse half. */
  status(silent: readonly BusServo[]): ServoStatus {
    const problems = this.servos.flatMap((servo) => {
      const text = silent.includes(servo) ? 'does not answer' : servo.problem?.text;
      return text ? `the ${servo.name} ${text}` : [];
    });
    const problem = problems.length > 0 ? { problem: problems.join(', and ') } : {};
    if (this.servos.some((servo) => silent.includes(servo))) return { angle: null, ...problem };
    const all = this.servos.map(({ measurements }) => measurements);
    return {
      angle: this.angle,
      ...problem,
      warm: all.some(({ warm }) => warm),
      load: Math.max(...all.map(({ load }) => load)),
      volts: Math.min(...all.map(({ volts }) => volts)),
      celsius: Math.max(...all.map(({ celsius }) => celsius)),
    };
  }
}
