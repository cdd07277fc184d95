import { greatest, max, mean } from 'd3-array';
import * as z from 'zod';
import { LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { degrees, distance, type Point, radians } from '../../base/plane.ts';
import { validate } from '../../base/validate.ts';
import { formatDamage } from '../../hal/model/damage.ts';
import { type Angles, armLength } from '../../hal/model/geometry.ts';
import { tipPosition } from '../../hal/model/kinematics.ts';
import type { JointCalibration } from '../../hal/rig/calibration.ts';
import type { Rig } from '../../hal/rig.ts';
import { type RigFile, updateRigFile } from '../../hal/rig-file.ts';
import { offsetFrom, type TagOffset, type Transform, toArmFrame } from '../../hal/trackers/frame.ts';
import { type Fit, fitRig, type JointError, realAngles } from './register/fit.ts';
import { type Survey, type SurveyOptions, survey } from './register/survey.ts';
import { visibleRegion } from './register/visible.ts';

export interface RegisterOptions extends Partial<SurveyOptions> {
  /** The largest RMS error to accept, in metres. */
  maxError?: number;
}

export interface Registration {
  frame: Transform;
  /** Each joint's calibration, with its error taken out. The frame holds only together with these. */
  calibration: JointCalibration[];
  /** How wrong the calibration was. */
  joints: JointError[];
  /** Where the marker sits on the last link. It is corrected for only if the frame has a `tag`. */
  marker: TagOffset;
  /** In metres, between the measured tip and the model's, on the poses that were left out of the fit. */
  error: { rms: number; max: number };
  poses: { fitted: number; checked: number; hidden: number };
}

const POSES_PER_JOINT = { least: 4, usual: 8 };
/** Every fourth pose is left out of the fit. */
const CHECK_EVERY = 4;
/** Past these, a joint's error is no longer what calibrating by eye leaves. */
const MAX_OFFSET = radians(20);
export const GAINS = { min: 0.6, max: 1.6 };
const SAVED_DIGITS = 6;

/**
 * Moves the intact, enabled arm through safe poses, and fits the tracker's frame and the joints' remaining errors.
 * It changes neither the rig nor its file. Throws `poor-fit` for a result that should not be trusted.
 */
export async function register(rig: Rig, options: RegisterOptions = {}): Promise<Registration> {
  const settings = checkRegistration(rig, options);
  const lease = rig.claim('register');
  const found = await survey(rig, lease, { ...options, ...settings }).finally(lease.release);
  const fitted = found.seen.filter((_, index) => index % CHECK_EVERY !== 1);
  const registration = assess(rig, found, await fitRig(rig.geometry, fitted));
  requireTrustworthy(registration, settings.maxError);
  // An arm with every joint reversed fits its mirror image perfectly, and would then go to −x for every +x.
  const { mirrored = registration.frame.mirror } = rig.parts.tracker;
  if (mirrored !== registration.frame.mirror) {
    throw poorFit('every joint turns the wrong way. Run `limber doctor --move` for the directions to calibrate with');
  }
  return registration;
}

/** Throws if `register` would refuse to start, so that a caller can find out before turning torque on. */
export function checkRegistration(
  rig: Rig,
  options: RegisterOptions,
): { poses: number; seed: number; maxError: number } {
  if (!rig.parts.calibrated)
    throw new LimberError('not-calibrated', 'The rig is not calibrated. Run `limber calibrate` first.');
  if (rig.damage.length > 0 || rig.fixed.size > 0) {
    const found = rig.damage.length > 0 ? `${formatDamage(rig.damage)} is injected` : 'a joint is fixed in place';
    throw new LimberError(
      'wrong-state',
      `Expected an intact arm, but ${found}. The frame would absorb the damage; repair it first.`,
    );
  }
  const joints = Math.max(6, rig.geometry.links.length);
  const schema = z.object({
    poses: z
      .int()
      .min(POSES_PER_JOINT.least * joints)
      .max(1000)
      .default(POSES_PER_JOINT.usual * joints),
    seed: z.int().default(1),
    maxError: z.number().positive().max(0.1).default(0.01),
  });
  return validate(schema, options, 'registration');
}

/** Writes the frame, and the joints' zeros and scales, into the rig file. */
export function saveRegistration(file: RigFile, { frame, calibration }: Registration): Promise<void> {
  const shorten = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toPrecision(SAVED_DIGITS)) : value;
  return updateRigFile(file, [
    [['frame'], JSON.parse(JSON.stringify(frame, shorten))],
    ...calibration.flatMap(({ zero, scale }, joint) => [
      [['joints', joint, 'zero'], round(degrees(zero), 3)] as const,
      [['joints', joint, 'scale'], round(Math.abs(scale), 5)] as const,
    ]),
  ]);
}

function assess(rig: Rig, { seen, hidden }: Survey, { transform, joints, marker, tagTurn }: Fit): Registration {
  const tipAt = (command: Angles): Point => tipPosition(rig.geometry, realAngles(joints, command));
  const { x: right, y: ahead } = offsetFrom({ x: 0, y: 0 }, -tagTurn, marker);
  const frame = { ...transform, ...(seen.every(({ sample }) => sample.ahead) && { tag: { ahead, right } }) };
  const errors = seen
    .filter((_, index) => index % CHECK_EVERY === 1)
    .map(({ command, sample }) => distance(toArmFrame(frame, sample), tipAt(command)));
  const rms = Math.sqrt(mean(errors, (error) => error ** 2) ?? Number.NaN);
  const visible = visibleRegion(
    armLength(rig.geometry),
    seen.map(({ command }) => tipAt(command)),
    hidden.map(tipAt),
  );
  return {
    frame: { ...frame, visible, error: rms },
    calibration: rig.parts.calibration.map(({ zero, scale }, joint) => {
      const { offset, gain } = joints[joint];
      return { zero: zero - (scale * offset) / gain, scale: scale / gain };
    }),
    joints,
    marker,
    error: { rms, max: max(errors) ?? Number.NaN },
    poses: { fitted: seen.length - errors.length, checked: errors.length, hidden: hidden.length },
  };
}

function requireTrustworthy({ frame, joints, marker, error }: Registration, maxError: number): void {
  const uncorrected = frame.tag ? 0 : Math.abs(marker.ahead);
  if (!(error.rms ** 2 - uncorrected ** 2 <= maxError ** 2)) {
    throw poorFit(
      `expected an error of at most ${mm(maxError)}, found ${mm(error.rms)}. Run \`limber doctor --move\` to find reversed or swapped joints and the tracker's latency; check the link lengths, and that nothing is loose. If the arm is no more exact than this, raise --max-error`,
    );
  }
  const worst = greatest(joints, ({ gain }) => Math.abs(gain - 1)) ?? joints[0];
  if (worst.gain < GAINS.min || worst.gain > GAINS.max) {
    throw poorFit(
      `joint ${joints.indexOf(worst)} turns ${round(worst.gain, 2)} times as far as it is told to. Run \`limber doctor --move\` to find reversed and dead joints`,
    );
  }
  const crooked = joints.findIndex(({ offset }) => Math.abs(offset) > MAX_OFFSET);
  if (crooked >= 0) {
    const mounting = crooked === joints.length - 1 ? ', and check that the marker is square on the last link' : '';
    throw poorFit(
      `joint ${crooked}'s zero is off by ${round(degrees(joints[crooked].offset), 0)}°. Run \`limber calibrate\` again${mounting}`,
    );
  }
  if (error.rms > maxError) {
    throw poorFit(
      `the marker is ${mm(uncorrected)} ${marker.ahead > 0 ? 'beyond' : 'short of'} the tip, and this tracker does not see which way it faces. Move it to the tip, or make the last link in the rig file end at it`,
    );
  }
}

export function mm(metres: number): string {
  return `${round(1000 * metres, 1)} mm`;
}

function poorFit(cause: string): LimberError {
  return new LimberError('poor-fit', `The fit is poor: ${cause}.`);
}
