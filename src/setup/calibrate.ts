import { LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { clamp, degrees, radians } from '../../base/plane.ts';
import type { Range } from '../../hal/model/geometry.ts';
import { checkJoint } from '../../hal/model/joint.ts';
import { calibrationOf, type JointCalibration, toShaft } from '../../hal/rig/calibration.ts';
import type { Rig } from '../../hal/rig.ts';
import { describeRig, type RigFile, updateRigFile } from '../../hal/rig-file.ts';
import type { JointSettings } from '../../hal/rig-schema.ts';

/** What a person has found out about the joints, in degrees. What is absent stays as the rig file has it. */
export interface Findings {
  /** Each servo's own angle when its joint is straight. */
  zeros?: readonly number[];
  /** All the joints whose servos are mounted reversed. */
  reversed?: readonly number[];
  /** One for each joint, or one for all. */
  stops?: readonly Range[];
}

export interface SavedCalibration {
  saved: string;
  joints: JointSettings[];
  /** The frame had been fitted to other zeros or directions. */
  frameRemoved: boolean;
}

const SAVED_KEYS = ['zero', 'direction', 'min', 'max'] as const;

/** The rig file's joints with these findings in them. Throws `bad-input` if they do not fit the arm. */
export function jointsWith(file: RigFile, { zeros, reversed, stops }: Findings): JointSettings[] {
  const count = file.joints.length;
  const wrongCount = (what: string, found: number): LimberError =>
    new LimberError('bad-input', `Expected ${what} for each of the ${count} joints, found ${found}.`);
  if (zeros && zeros.length !== count) throw wrongCount('a zero', zeros.length);
  if (stops && stops.length !== count && stops.length !== 1) throw wrongCount('stops for all, or', stops.length);
  for (const joint of reversed ?? []) checkJoint(joint, count);
  const joints = file.joints.map((settings, joint) => ({
    ...settings,
    ...(zeros && { zero: zeros[joint] }),
    ...(reversed && { direction: reversed.includes(joint) ? (-1 as const) : (1 as const) }),
    ...(stops?.[joint] ?? stops?.[0]),
  }));
  return describeRig({ ...file.settings, joints }).joints;
}

/** The zeros of an arm that is straight now, as its servos measure them. */
export function zerosHere(file: RigFile, rig: Rig): number[] {
  const { servos } = rig.parts;
  const shafts = servos.abilities.feedback && servos.pose();
  if (!shafts) {
    const remedy = 'Find each zero with `limber jog`, and give them with --zeros.';
    throw new LimberError('bad-input', `These servos cannot tell where they are. ${remedy}`);
  }
  return file.joints.map(({ zero }, joint) => (rig.fixed.has(joint) ? zero : round(degrees(shafts[joint]), 2)));
}

/**
 * Whether the arm must be driven to a new rest pose. Servos without feedback start wherever the saved calibration puts
 * that pose, at full speed. Throws `bad-input` if a servo cannot get there.
 */
export function mustMoveToRest(file: RigFile, rig: Rig, joints: readonly JointSettings[]): boolean {
  const { travel, abilities } = rig.parts.servos;
  for (const [joint, shaft] of joints.map(restShaft).entries()) {
    if (!travel || shaft === clamp(shaft, travel[joint].min, travel[joint].max)) continue;
    const where = `Joint ${joint} would rest with its servo at ${round(degrees(shaft), 1)}°, beyond the servo's travel`;
    throw new LimberError('bad-input', `${where}. Mount its horn again, nearer the servo's centre.`);
  }
  return !abilities.feedback && joints.some((settings, joint) => restShaft(settings) !== restShaft(file.joints[joint]));
}

/** Changes what the angles of an enabled rig mean, and so where it will park. Moves nothing. */
export function recalibrate(rig: Rig, calibration: readonly JointCalibration[]): void {
  const lease = rig.claim('calibrate');
  lease.recalibrate(calibration);
  lease.release();
}

/** Writes the joints into the rig file, marks it calibrated, and removes a fitted frame that no longer holds. */
export async function saveCalibration(file: RigFile, joints: JointSettings[]): Promise<SavedCalibration> {
  const changes = joints.flatMap((settings, joint) =>
    SAVED_KEYS.filter((key) => settings[key] !== file.joints[joint][key]).map(
      (key) => [['joints', joint, key], settings[key]] as const,
    ),
  );
  const { frame } = file.settings;
  const fitted = typeof frame === 'object' && frame.error !== undefined;
  const frameRemoved = fitted && changes.some(([[, , key]]) => key === 'zero' || key === 'direction');
  await updateRigFile(file, [
    ...changes,
    [['calibrated'], true],
    ...(frameRemoved ? [[['frame'], undefined] as const] : []),
  ]);
  return { saved: file.path as string, joints, frameRemoved };
}

function restShaft(settings: JointSettings): number {
  return toShaft(calibrationOf(settings), radians(settings.rest));
}
