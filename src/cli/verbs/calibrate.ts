import { type Command, Option } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { servosOnly, withSettings } from '../../../hal/partial-rigs.ts';
import { calibrationOf } from '../../../hal/rig/calibration.ts';
import { loadRigFile, type RigFile } from '../../../hal/rig-file.ts';
import { checkWritable } from '../../../platform/files.ts';
import {
  type Findings,
  jointsWith,
  mustMoveToRest,
  recalibrate,
  type SavedCalibration,
  saveCalibration,
  zerosHere,
} from '../../setup/calibrate.ts';
import { printResult, table } from '../output.ts';
import { addRigOptions, type RigFlags, type Session, withRig } from '../rig-session.ts';
import { angle, jointList, listOf, requireRig, stopRange } from '../setup/arguments.ts';
import { energise, onTerminal, requireEnable } from '../setup/dialogue.ts';
import { askStops, straighten } from '../setup/straighten.ts';

interface Flags extends RigFlags, Findings {
  here?: boolean;
}

const FLAG_FOR = { zeros: '--zeros (or --here)', reversed: '--reversed', stops: '--stops' } as const;
type Part = keyof Findings;

export function define(command: Command): void {
  addRigOptions(command, 'the rig file to calibrate and save into')
    .option('--zeros <degrees,…>', "each servo's angle when its joint is straight, as `jog` prints it", listOf(angle))
    .addOption(new Option('--here', 'the arm is straight now: read the zeros from its servos').conflicts('zeros'))
    .option('--reversed <joints>', 'all joints whose servos are mounted reversed, such as 3,5, or none', jointList)
    .option('--stops <degrees,…>', 'such as 90 or -80:100, for all joints or for each', listOf(stopRange))
    .action(async (flags: Flags) => {
      const file = await loadRigFile(requireRig(flags.rig));
      if (!file.path) throw new LimberError('bad-input', `${file.name} is built in, and needs no calibration.`);
      await checkWritable(file.path);
      jointsWith(file, flags);
      const missing = missingParts(file, flags);
      // Whatever the file says, its calibration is in doubt now, so the joints move as uncalibrated ones do.
      const cautious = withSettings(servosOnly(file), { calibrated: false });
      const result = await withRig(command, cautious, (session) => calibrate(session, file, flags, missing));
      printResult(command, result, (saved) => describe(saved, file));
    });
}

/** A first calibration needs every part. Later, flags change their own parts, and no flag means all of them. */
function missingParts(file: RigFile, flags: Flags): Part[] {
  const parts = Object.keys(FLAG_FOR) as Part[];
  const missing = parts.filter((part) => !flags[part] && !(part === 'zeros' && flags.here));
  if (file.settings.calibrated && missing.length < parts.length) return [];
  if (missing.length > 0 && !onTerminal()) {
    const needed = missing.map((part) => FLAG_FOR[part]).join(', ');
    throw new LimberError('bad-input', `With no terminal to ask on, calibrate needs ${needed}.`);
  }
  return missing;
}

async function calibrate(session: Session, file: RigFile, flags: Flags, missing: Part[]): Promise<SavedCalibration> {
  const { rig, signal } = session;
  const jogs = missing.includes('zeros') || missing.includes('reversed');
  if (jogs) requireEnable(session, flags, 'The joints must move to show their zeros and directions.');

  let findings: Findings = { reversed: flags.reversed, zeros: flags.here ? zerosHere(file, rig) : flags.zeros };
  const stops = missing.includes('stops') ? await askStops(file, signal) : flags.stops;
  if (jogs) findings = await straighten(session, file, findings);
  const joints = jointsWith(file, { ...findings, stops });

  if (mustMoveToRest(file, rig, joints) && !jogs) {
    requireEnable(
      session,
      flags,
      'The arm must move slowly to its new rest pose, or it would jump there when torque next comes on.',
    );
    await energise(session, file.settings.calibrated);
  }
  const saved = await saveCalibration(file, joints);
  if (rig.state === 'ready') recalibrate(rig, joints.map(calibrationOf));
  return saved;
}

function describe({ joints, saved, frameRemoved }: SavedCalibration, file: RigFile): string {
  const rows = joints.map(({ zero, direction, min, max }, joint) => [
    joint,
    `${zero}°`,
    direction < 0 ? 'reversed' : 'forward',
    `${min}° to ${max}°`,
  ]);
  return [
    table([['joint', 'zero', 'direction', 'stops'], ...rows]),
    '',
    `Saved to ${saved}.${frameRemoved ? ' Its frame was fitted to the old joints, and has been removed.' : ''}`,
    ...(frameRemoved || !file.settings.frame ? [`Next: limber register --rig ${saved} --enable`] : []),
  ].join('\n');
}
