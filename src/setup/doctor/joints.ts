import { round } from '../../../base/numbers.ts';
import { degrees } from '../../../base/plane.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import { TEST_TURN } from '../jog.ts';
import type { Diagnosis, Verdict } from './diagnose.ts';
import type { Finding } from './finding.ts';

/** Words a diagnosis. */
export function motionFindings(file: RigFile, { verdicts, directionsBy, scale }: Diagnosis): Finding[] {
  const about = { check: 'motion', expected: 'each servo turns its own joint' };
  if (verdicts.every(({ kind }) => kind === 'dead')) {
    const remedy = "Check the servos' power supply, and that the tracker is not frozen or following something else.";
    return [{ ...about, status: 'problem', found: 'the marker never moved', remedy }];
  }
  const faults = verdicts.flatMap((verdict): Finding[] => {
    const fault = faultOf(verdict);
    const expected = `it turns by ${round(degrees(TEST_TURN), 0)}°`;
    return fault ? [{ check: `joint ${verdict.joint}`, expected, ...fault }] : [];
  });
  if (faults.length === 0) faults.push({ ...about, status: 'ok', found: about.expected });
  // Until the cables are right, a direction would be saved for the wrong joint.
  if (scale === undefined || verdicts.some(({ kind }) => kind === 'swapped')) return faults;
  return [...faults, ...directionFindings(file, verdicts, directionsBy)];
}

function faultOf(verdict: Verdict): Pick<Finding, 'status' | 'found' | 'remedy'> | undefined {
  const status = 'problem';
  switch (verdict.kind) {
    case 'sound':
      return undefined;
    case 'jammed':
      return { status, found: 'its servo reports a jam', remedy: 'Free the joint.' };
    case 'dead':
      return {
        status,
        found: 'dead: the marker stayed still',
        remedy: 'Check its cable and its horn, and look for a jam.',
      };
    case 'swapped':
      return {
        status,
        found: `swapped: its servo turns joint ${verdict.turns}`,
        remedy: `Give this servo to joint ${verdict.turns}, by its cable or in \`servos.ids\` or \`pins\`, and check again.`,
      };
    case 'misscaled':
      return {
        status,
        found: `it turns ${round(verdict.gain, 2)} times as far as the others`,
        remedy: 'Check its horn, its `scale`, and the link lengths.',
      };
    case 'hidden':
      return { status: 'warning', found: "the marker left the tracker's view", remedy: 'Check it with `limber jog`.' };
    case 'faint':
      return { status: 'warning', found: 'the tracker is too noisy to tell', remedy: 'Check it with `limber jog`.' };
  }
}

function directionFindings(file: RigFile, verdicts: readonly Verdict[], by: Diagnosis['directionsBy']): Finding[] {
  const rig = `--rig ${file.path ?? file.name} --enable`;
  const judged = verdicts.filter(({ reversed }) => reversed !== undefined);
  const wrong = judged.filter(({ reversed }) => reversed).map(({ joint }) => joint);
  const right = judged.filter(({ reversed }) => !reversed).map(({ joint }) => joint);
  /** `--reversed` names all reversed servos, those that the file knows of too. */
  const flagFor = (flipped: readonly number[]): string => {
    const all = file.joints.flatMap(({ direction }, joint) => (direction < 0 !== flipped.includes(joint) ? joint : []));
    return `--reversed ${all.join(',') || 'none'}`;
  };
  const about = { check: 'directions', expected: 'a positive angle turns each joint clockwise, seen from above' };
  const findings: Finding[] = [];
  if (wrong.length === 0) {
    findings.push({ ...about, status: 'ok', found: by === 'majority' ? 'all joints agree' : 'all are right' });
  } else {
    const orFrame = by === 'frame' && right.length === 0 ? " Or else the frame's `mirror` or `rotation` is wrong." : '';
    findings.push({
      ...about,
      status: 'problem',
      found: `reversed: ${wrong.map((joint) => `joint ${joint}`).join(', ')}`,
      remedy: `Run \`limber calibrate ${rig} ${flagFor(wrong)}\`.${orFrame}`,
    });
  }
  if (by === 'majority' && !file.settings.calibrated) {
    findings.push({
      check: 'mirror',
      status: 'todo',
      expected: `joint ${right[0]} turns clockwise, seen from above`,
      found: 'only you can tell: a mirrored tracker looks just like all joints reversed',
      remedy: `Watch \`limber jog ${rig} --joint ${right[0]} --by 10\`. If it turns anticlockwise, calibrate with ${flagFor(right)}.`,
    });
  }
  return findings;
}
