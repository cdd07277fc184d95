import { ERROR_CODES, hasCode, LimberError } from '../../base/errors.ts';
import { round } from '../../base/numbers.ts';
import { degrees, distance, radians } from '../../base/plane.ts';
import { servosOnly, trackerOnly, unbuffered, withSettings } from '../../hal/partial-rigs.ts';
import { CREEP_SPEED_DEGREES, UNCALIBRATED_LIMIT_DEGREES } from '../../hal/rig/motion.ts';
import type { Rig } from '../../hal/rig.ts';
import { loadRigFile, type RigFile } from '../../hal/rig-file.ts';
import { type Frame, transformPoint } from '../../hal/trackers/frame.ts';
import { averageOf } from '../../hal/trackers/measurement.ts';
import type { Sample } from '../../hal/trackers/tracker.ts';
import { diagnose } from './doctor/diagnose.ts';
import { exercise } from './doctor/exercise.ts';
import { archiveFindings, fileFindings, frameFindings } from './doctor/file.ts';
import type { Finding } from './doctor/finding.ts';
import { motionFindings } from './doctor/joints.ts';
import { busFindings, servoFindings } from './doctor/servos.ts';
import { checkTracker, latencyFindings, noiseFinding } from './doctor/tracker.ts';

export type { Finding };

export interface Connection {
  rig: Rig;
  signal: AbortSignal;
  /** Turns torque on, or throws if the operator has not allowed that. */
  enable(): Promise<void>;
}

export interface DoctorOptions {
  /** Opens a rig for `work`, and leaves it safe and closed. */
  connect<Result>(file: RigFile, work: (connection: Connection) => Promise<Result>): Promise<Result>;
  /** Turn each joint a little. */
  move?: boolean;
  /** An archive file to hold against the rig. */
  archive?: string;
  onStep?(what: string): void;
}

/** Checks a rig from its file outwards. What is wrong is a finding, not an error, and the other checks go on. */
export async function doctor(source: string, options: DoctorOptions): Promise<Finding[]> {
  const { connect, move, archive, onStep } = options;
  let file: RigFile;
  try {
    file = await loadRigFile(source);
  } catch (error) {
    if (!hasCode(error, 'bad-file', 'bad-input', 'too-large')) throw error;
    return [{ check: 'rig file', status: 'problem', expected: 'a valid file', found: error.message, code: error.code }];
  }
  const findings = [...fileFindings(file), ...(await archiveFindings(file, archive))];
  const add = (...found: Finding[]): boolean => {
    findings.push(...found);
    return found.every(({ status }) => status !== 'problem');
  };

  onStep?.('Checking the servos');
  const servosWork = await attempt('servos', 'they answer on their port', add, async () => {
    const sound = add(...(await busFindings(file)));
    return sound && add(...(await connect(servosOnly(file), ({ rig }) => servoFindings(file, rig))));
  });

  onStep?.('Watching the tracker');
  // Safe with a reversed joint, and slow enough for the tracker to see a swing under way.
  const slow = withSettings(unbuffered(file), { speed: Math.min(file.settings.speed, CREEP_SPEED_DEGREES) });
  let moved = false;
  await attempt('tracker', 'it reports', add, () =>
    connect(servosWork ? slow : trackerOnly(slow), async (connection) => {
      const { rig, signal } = connection;
      const { frame, servos } = rig.parts;
      const { findings: seen, samples } = await checkTracker(file, rig.parts.tracker, signal);
      if (!add(...seen)) return false;
      const marker = averageOf(samples);
      const pose = servosWork && servos.abilities.feedback && rig.pose();
      let scale = frame ? scaleAt(frame, marker) : undefined;
      if (move && servosWork) {
        moved = true;
        await attempt('motion', 'each joint turns a little and back', add, async () => {
          const found = await checkMotion(file, connection, onStep);
          scale ??= found.scale;
          return add(...found.findings);
        });
      } else if (pose) add(...frameFindings(file, pose, marker));
      return add(noiseFinding(file, samples, scale));
    }),
  );
  if (move && !moved) {
    const remedy = 'Mend the servos and the tracker first.';
    add({ check: 'motion', status: 'todo', expected: 'each joint turns', found: 'not tried', remedy });
  }
  return findings;
}

/** Runs a check, and makes a finding of a device's failure or the guard's refusal. Says whether all was well. */
async function attempt(
  check: string,
  expected: string,
  add: (finding: Finding) => boolean,
  work: () => Promise<boolean>,
): Promise<boolean> {
  try {
    return await work();
  } catch (error) {
    const hardware = error instanceof LimberError && ERROR_CODES[error.code].exit === ERROR_CODES['device-error'].exit;
    if (!hardware && !hasCode(error, 'refused', 'busy', 'bad-input', 'not-calibrated')) throw error;
    return add({ check, status: 'problem', expected, found: error.message, code: error.code });
  }
}

async function checkMotion(
  file: RigFile,
  { rig, signal, enable }: Connection,
  onStep?: (what: string) => void,
): Promise<{ findings: Finding[]; scale?: number }> {
  const { frame, calibrated } = rig.parts;
  if (!calibrated) requireNearlyStraight(rig);
  await enable();
  const { tracker } = file.settings;
  const done = await exercise(rig, {
    signal,
    latencyMs: 'latencyMs' in tracker ? tracker.latencyMs : 0,
    onJoint: (joint) => onStep?.(`Turning joint ${joint}`),
  });
  const diagnosis = diagnose(rig.geometry, done, { frame: frame ?? undefined, mirror: rig.parts.tracker.mirrored });
  const joints = motionFindings(file, diagnosis);
  // A joint that is wrong puts the tip elsewhere, through no fault of the frame's.
  const sound = joints.every(({ status }) => status !== 'problem');
  return {
    scale: diagnosis.scale,
    findings: [
      ...joints,
      ...(sound ? frameFindings(file, done.pose, done.home) : []),
      ...latencyFindings(file, done.latencyMs),
    ],
  };
}

/** An uncalibrated arm is tested where it lies, and only swings about the straight pose tell its joints apart. */
function requireNearlyStraight(rig: Rig): void {
  for (const [joint, angle] of rig.pose()?.entries() ?? []) {
    if (rig.fixed.has(joint) || Math.abs(angle) <= radians(UNCALIBRATED_LIMIT_DEGREES)) continue;
    const remedy = 'Put the arm straight by hand; if it is straight, run `limber calibrate` first.';
    throw new LimberError(
      'refused',
      `Joint ${joint} reads ${round(degrees(angle), 0)}°, so nothing was moved. ${remedy}`,
    );
  }
}

/** Metres for each of the tracker's units, near this point. */
function scaleAt(frame: Frame, { x, y }: Sample): number {
  if (frame === 'arm') return 1;
  const step = 0.001 / frame.scale;
  return distance(transformPoint(frame, { x, y }), transformPoint(frame, { x: x + step, y })) / step;
}
