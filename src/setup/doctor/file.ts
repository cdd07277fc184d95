import { hasCode } from '../../../base/errors.ts';
import { distance, radians } from '../../../base/plane.ts';
import { collides } from '../../../hal/model/collisions.ts';
import { type Angles, armLength } from '../../../hal/model/geometry.ts';
import { tipPosition } from '../../../hal/model/kinematics.ts';
import { isSimulated } from '../../../hal/open-rig.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import { toArmFrame } from '../../../hal/trackers/frame.ts';
import type { Sample } from '../../../hal/trackers/tracker.ts';
import { eliteCount } from '../../archive/archive.ts';
import { readArchive } from '../../archive/files.ts';
import { centimetres, counted, pointWords } from '../../plots/words.ts';
import { mm } from '../register.ts';
import { type Finding, unless } from './finding.ts';

/** As a share of the arm's length: how far a sound frame may put the tip from where the joints do. */
const FRAME_TOLERANCE = 0.02;

/** What can be said of a rig file without its devices. */
export function fileFindings(file: RigFile): Finding[] {
  const { geometry, joints, settings } = file;
  const { calibrated, frame } = settings;
  const rig = `--rig ${file.path ?? file.name}`;
  const restIsClear = !collides(
    geometry,
    joints.map(({ rest, fixedAt }) => radians(fixedAt ?? rest)),
  );
  const arm = `${joints.length} joints, ${centimetres(armLength(geometry))}`;
  const fileFinding = unless(restIsClear, {
    check: 'rig file',
    status: 'problem',
    expected: 'a valid file, with a rest pose clear of collisions',
    found: restIsClear ? `${file.name}: ${arm}` : 'the rest pose collides',
    remedy: "Change the joints' `rest`, or `geometry`.",
  });
  if (isSimulated(file)) return [fileFinding];
  const error = typeof frame === 'object' ? frame.error : undefined;
  return [
    fileFinding,
    unless(calibrated, {
      check: 'calibration',
      status: 'todo',
      expected: 'zeros, directions and stops',
      found: calibrated ? 'recorded' : 'not recorded yet',
      remedy: `Run \`limber calibrate ${rig} --enable\`.`,
    }),
    unless(frame !== undefined, {
      check: 'frame',
      status: 'todo',
      expected: 'registered or declared',
      found: error === undefined ? (frame ? 'declared' : 'not known yet') : `registered to ${mm(error)}`,
      remedy: `Run \`limber register ${rig} --enable\`.`,
    }),
  ];
}

/** Whether the frame puts the marker where the joints put the tip. */
export function frameFindings({ geometry, settings }: RigFile, pose: Angles, sample: Sample): Finding[] {
  const { frame, calibrated } = settings;
  if (!frame || !calibrated) return [];
  const expected = tipPosition(geometry, pose);
  const seen = toArmFrame(frame, sample);
  const tolerance = Math.max(FRAME_TOLERANCE * armLength(geometry), frame === 'arm' ? 0 : 3 * (frame.error ?? 0));
  const off = distance(expected, seen);
  return [
    unless(off <= tolerance, {
      check: 'tip position',
      status: 'problem',
      expected: `within ${mm(tolerance)} of ${pointWords(expected)}, where the joints put it`,
      found: `${pointWords(seen)}, ${mm(off)} from where the joints put it`,
      remedy:
        'If the arm is intact, the tracker or the marker has moved, or the frame is wrong: run `limber register`.',
    }),
  ];
}

export async function archiveFindings({ geometry }: RigFile, path?: string): Promise<Finding[]> {
  const about = { check: 'archive', expected: "made for this arm's geometry" };
  if (!path) return [{ ...about, status: 'ok', found: 'none given, so runs build one for this geometry' }];
  const remedy = 'Build one with `limber map build --rig FILE`, or leave --archive out.';
  const oddities: Finding[] = [];
  try {
    const onNote = (found: string): unknown => oddities.push({ ...about, status: 'warning', found, remedy });
    const archive = await readArchive(path, { geometry, onNote });
    return [{ ...about, status: 'ok', found: `${counted(eliteCount(archive), 'elite')} for this arm` }, ...oddities];
  } catch (error) {
    if (!hasCode(error, 'bad-file', 'too-large')) throw error;
    return [{ ...about, status: 'problem', found: error.message, remedy, code: error.code }];
  }
}
