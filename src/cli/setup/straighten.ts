import { calibrationOf } from '../../../hal/rig/calibration.ts';
import { UNCALIBRATED_LIMIT_DEGREES } from '../../../hal/rig/motion.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import { type Findings, jointsWith, recalibrate, zerosHere } from '../../setup/calibrate.ts';
import { jog, testTurn } from '../../setup/jog.ts';
import { note } from '../output.ts';
import { prompt, type Session } from '../rig-session.ts';
import { listOf, stopRange } from './arguments.ts';
import { ask, energise, jogByHand, yesOrNo } from './dialogue.ts';

/** Leads a person through each joint, for the zeros and directions that are not `given`. */
export async function straighten(session: Session, file: RigFile, given: Findings): Promise<Findings> {
  const { rig, signal } = session;
  const { feedback } = rig.parts.servos.abilities;
  if (feedback && !given.zeros) await prompt('Put the arm roughly straight by hand, then press Enter. ', signal);
  await energise(session, file.settings.calibrated);
  const joints = jointsWith(file, { ...given, zeros: given.zeros ?? (feedback ? zerosHere(file, rig) : undefined) });

  const saved = rig.parts.calibration;
  const lease = rig.claim('calibrate');
  const believe = (): void => lease.recalibrate(joints.map(calibrationOf));
  try {
    believe();
    if (!given.zeros) {
      note('Make each link line up with the one before it, and link 0 point where +y is to be.');
      note('Type degrees, such as 3 (clockwise from above) or -1, and an empty line once the joint is straight.');
      note(`If one is more than ${UNCALIBRATED_LIMIT_DEGREES}° off, mount its horn again.`);
    }
    for (const [joint, settings] of joints.entries()) {
      if (rig.fixed.has(joint)) continue;
      await jog(rig, lease, joint, 0, signal);
      if (!given.reversed) {
        note(`Watch joint ${joint}.`);
        const turn = testTurn(0, rig.geometry.stops[joint]);
        await jog(rig, lease, joint, turn, signal);
        const clockwise = await ask('  Did it turn clockwise, seen from above? [y/n]', yesOrNo, signal);
        await jog(rig, lease, joint, 0, signal);
        if (clockwise !== turn > 0) settings.direction = settings.direction === 1 ? -1 : 1;
        believe();
      }
      if (given.zeros) continue;
      const { degrees, servoDegrees } = await jogByHand(session, lease, joint);
      if (degrees !== 0) settings.zero = servoDegrees;
      believe();
    }
  } finally {
    lease.release();
    // Until something is saved, the arm must park where the file will expect it.
    if (rig.state === 'ready') recalibrate(rig, saved);
  }
  return {
    zeros: joints.map(({ zero }) => zero),
    reversed: joints.flatMap(({ direction }, joint) => (direction < 0 ? joint : [])),
  };
}

export function askStops(file: RigFile, signal: AbortSignal): Promise<Findings['stops']> {
  note(
    'Measure how far the joints can turn, by hand or from the drawings. Limber never drives into a stop to find it.',
  );
  const known = file.joints.map(({ min, max }) => `${min}:${max}`);
  const usual = new Set(known).size === 1 ? known[0] : known.join(',');
  const accept = (answer: string): Findings['stops'] => {
    const stops = listOf(stopRange)(answer);
    jointsWith(file, { stops });
    return stops;
  };
  const question = 'Stops in degrees, such as 90 or -80:100, for all joints or for each with commas:';
  return ask(question, accept, signal, file.settings.calibrated ? usual : undefined);
}
