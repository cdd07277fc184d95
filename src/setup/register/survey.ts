import { least } from 'd3-array';
import { hasCode, LimberError } from '../../../base/errors.ts';
import { distance, type Point } from '../../../base/plane.ts';
import { Random } from '../../../base/random.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import { tipPosition } from '../../../hal/model/kinematics.ts';
import type { Lease } from '../../../hal/rig/lease.ts';
import type { Rig } from '../../../hal/rig.ts';
import { averageOf } from '../../../hal/trackers/measurement.ts';
import type { Reading, Sample } from '../../../hal/trackers/tracker.ts';
import type { SeenPose } from './fit.ts';
import { spreadPoses, tour } from './poses.ts';

export interface SurveyOptions {
  /** How many poses to see the marker in. */
  poses: number;
  seed: number;
  signal?: AbortSignal;
  onProgress?(seen: number, wanted: number): void;
}

export interface Survey {
  seen: SeenPose[];
  hidden: Angles[];
}

/** The first round looks everywhere; later ones make up for hidden poses, near those that were seen. */
const ROUNDS = 3;
/** There is no point in touring further with a tracker that has shown no movement in this many poses. */
const BLIND_POSES = 24;
/** The share of the wanted poses that will do. */
const ENOUGH = 0.75;

/** Moves the arm through safe poses, and notes what the tracker makes of each. */
export async function survey(
  rig: Rig,
  lease: Lease,
  { poses, seed, signal, onProgress }: SurveyOptions,
): Promise<Survey> {
  const { geometry } = rig;
  const random = new Random(seed, 'register');
  const found: Survey = { seen: [], hidden: [] };
  const visits: { tip: Point; seen: boolean }[] = [];
  const promising = (tip: Point): boolean => least(visits, (visit) => distance(visit.tip, tip))?.seen ?? true;
  let missing = 'The guard allows too few poses: check the stops and the keep-outs.';
  const tooFew = (): LimberError =>
    new LimberError(
      rig.parts.tracker.status().problem ? 'tracker-error' : 'poor-fit',
      `Expected to see the marker in ${poses} poses, but saw it in ${found.seen.length} of the ${visits.length} tried. ${missing}`,
    );

  for (let round = 0; round < ROUNDS; round++) {
    const commands = await spreadPoses(geometry, poses - found.seen.length, promising, random);
    for (const command of tour(geometry, lease.command, commands)) {
      if (!(await reach(rig, lease, command, signal))) continue;
      const sample = sampleOf(await lease.look(signal), found.seen.at(-1)?.sample);
      visits.push({ tip: tipPosition(geometry, command), seen: typeof sample !== 'string' });
      if (typeof sample === 'string') {
        missing = sample;
        found.hidden.push(command);
      } else found.seen.push({ command, sample });
      onProgress?.(found.seen.length, poses);
      if (visits.length >= BLIND_POSES && found.seen.length <= 1) throw tooFew();
    }
  }
  if (found.seen.length < ENOUGH * poses) throw tooFew();
  return found;
}

/** False if the guard refused the move. */
async function reach(rig: Rig, lease: Lease, command: Angles, signal?: AbortSignal): Promise<boolean> {
  let reached = true;
  await lease.moveTo(command, signal).catch((error) => {
    if (!hasCode(error, 'refused')) throw error;
    reached = false;
  });
  const [jammed] = rig.jams.keys();
  if (jammed === undefined) return reached;
  throw new LimberError('servo-error', `Joint ${jammed} jammed. Free it: only an intact arm can be registered.`);
}

/** The average of a reading, or why there is none. */
function sampleOf({ samples, missing }: Reading, previous?: Sample): Sample | string {
  if (samples.length === 0) return missing ?? 'The tracker did not see the tip.';
  const sample = averageOf(samples);
  return previous && distance(sample, previous) === 0 ? 'The tracker is frozen, or the arm does not move.' : sample;
}
