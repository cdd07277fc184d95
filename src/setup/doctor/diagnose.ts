import { greatest, max, median, sort, sum } from 'd3-array';
import { distance, type Point } from '../../../base/plane.ts';
import type { Geometry } from '../../../hal/model/geometry.ts';
import { jointPositions } from '../../../hal/model/kinematics.ts';
import { type Frame, headingOf, toArmFrame } from '../../../hal/trackers/frame.ts';
import type { Sample } from '../../../hal/trackers/tracker.ts';
import { GAINS } from '../register.ts';
import type { Exercise } from './exercise.ts';

/** What the swings say of the servo that the rig file gives a joint. */
export type Verdict = { joint: number } & (
  | { kind: 'jammed' | 'dead' | 'hidden' | 'faint' }
  | { kind: 'swapped'; turns: number }
  | { kind: 'misscaled'; gain: number }
  | { kind: 'sound' }
) & { reversed?: boolean };

export interface Diagnosis {
  verdicts: Verdict[];
  /** Metres for each of the tracker's units. */
  scale?: number;
  /** What settled which way is forward. A mirrored tracker looks just like an arm with every joint reversed. */
  directionsBy: 'frame' | 'heading' | 'majority';
}

interface Move {
  joint: number;
  /** The marker's displacement for a positive turn, in the tracker's units. */
  shift: Point;
  length: number;
  /** What that length would be in metres, if this servo turned the joint given. */
  chord(joint: number): number;
  end: Sample;
  turn: number;
}

/** In standard errors: less is no movement. */
const NOTICEABLE = 4;
/** A marker that moves less than this share of the smallest swing that any joint could make has not moved. */
const DEAD_SHARE = 0.3;
/** In squared standard errors: what it costs an explanation to call one servo odd, or to give it another joint. */
const COSTS = { odd: 6, swapped: 1 };

/**
 * Needs no frame. On a straight arm every joint swings the tip sideways, by an amount that falls from the base to the
 * tip: so the lengths of the swings tell the joints apart, and their signs tell the directions.
 */
export function diagnose(
  geometry: Geometry,
  { pose, home, doubt, swings }: Exercise,
  known: { frame?: Frame; mirror?: boolean },
): Diagnosis {
  const points = jointPositions(geometry, pose);
  const lever = (joint: number): number => distance(points[joint], points[pose.length]);
  const seen = swings.flatMap(({ joint, turn, end, jammed }): Move[] => {
    if (!end || jammed) return [];
    const shift = { x: Math.sign(turn) * (end.x - home.x), y: Math.sign(turn) * (end.y - home.y) };
    const chord = (of: number): number => 2 * lever(of) * Math.sin(Math.abs(turn) / 2);
    return [{ joint, turn, end, shift, length: distance(end, home), chord }];
  });
  const noticed = seen.filter(({ length }) => length > NOTICEABLE * doubt);
  const rough = scaleOf(noticed, ({ joint }) => joint);
  const moves = noticed.filter((move) => rough * move.length > DEAD_SHARE * move.chord(pose.length - 1));
  const { jointOf, scale } = assign(moves, geometry.links[pose.length - 1]);
  const { directionsBy, forward } = directions(moves, home, known);

  const verdicts = swings.map(({ joint, end, jammed }): Verdict => {
    const move = moves.find((each) => each.joint === joint);
    if (jammed) return { joint, kind: 'jammed' };
    if (!end) return { joint, kind: 'hidden' };
    if (!move) {
      const faint = moves.length > 0 && moves[0].chord(joint) / scale < 2 * NOTICEABLE * doubt;
      return { joint, kind: faint ? 'faint' : 'dead' };
    }
    const reversed = !forward(move);
    if (jointOf(move) !== joint) return { joint, reversed, kind: 'swapped', turns: jointOf(move) };
    const gain = (scale * move.length) / move.chord(joint);
    // Near the tip, a marker that sits off the tip would pass for a wrong gain.
    const sound =
      (gain >= GAINS.min && gain <= GAINS.max) || Math.abs(gain - 1) * lever(joint) < 0.7 * lever(pose.length - 1);
    return sound ? { joint, reversed, kind: 'sound' } : { joint, reversed, kind: 'misscaled', gain };
  });
  return { verdicts, directionsBy, scale: moves.length > 0 ? scale : undefined };
}

function scaleOf(moves: readonly Move[], jointOf: (move: Move) => number): number {
  return median(moves, (move) => move.chord(jointOf(move)) / move.length) ?? Number.NaN;
}

/** Swapped cables, or one servo that turns too little or too far? Whichever explains the lengths better. */
function assign(moves: readonly Move[], lastLink: number): { jointOf(move: Move): number; scale: number } {
  const ranked = sort(moves, ({ length }) => -length);
  const [own, swapped] = [(move: Move) => move.joint, (move: Move) => moves[ranked.indexOf(move)].joint].map(
    (jointOf) => {
      const scale = scaleOf(moves, jointOf);
      // A servo's gain is a few per cent off, and the marker a part of a link from the tip.
      const misfits = moves.map((move) => {
        const chord = move.chord(jointOf(move));
        return ((scale * move.length - chord) / (0.05 * chord + 0.2 * lastLink * Math.abs(move.turn))) ** 2;
      });
      return { jointOf, scale, misfits };
    },
  );
  const excuse = Math.max(0, (max(own.misfits) ?? 0) - COSTS.odd);
  const displaced = moves.filter((move) => swapped.jointOf(move) !== move.joint).length;
  return sum(swapped.misfits) + COSTS.swapped * displaced < sum(own.misfits) - excuse ? swapped : own;
}

function directions(
  moves: readonly Move[],
  home: Sample,
  { frame, mirror }: { frame?: Frame; mirror?: boolean },
): { directionsBy: Diagnosis['directionsBy']; forward(move: Move): boolean } {
  if (frame) {
    const forward = ({ end, turn }: Move): boolean => (toArmFrame(frame, end).x - toArmFrame(frame, home).x) * turn > 0;
    return { directionsBy: 'frame', forward };
  }
  const { ahead } = home;
  if (mirror !== undefined && ahead) {
    const forward = ({ end, turn }: Move): boolean =>
      Math.sin(headingOf(end, end.ahead ?? end) - headingOf(home, ahead)) * turn > 0 !== mirror;
    return { directionsBy: 'heading', forward };
  }
  const axis = greatest(moves, ({ length }) => length)?.shift ?? home;
  const side = ({ shift }: Move): number => Math.sign(shift.x * axis.x + shift.y * axis.y);
  const majority = Math.sign(sum(moves, side)) || 1;
  return { directionsBy: 'majority', forward: (move) => side(move) === majority };
}
