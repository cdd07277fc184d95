import type { VNode } from 'preact';
import { type Point, radians } from '../../base/plane.ts';
import type { Angles, Geometry } from '../../hal/model/geometry.ts';
import { angleOfGene, jointPositions } from '../../hal/model/kinematics.ts';
import type { Trial } from '../api/runs.ts';
import { pixel } from './axes.tsx';
import { lineMark } from './legend.tsx';
import type { MapMark } from './map.tsx';
import { INK, PAPER } from './theme.ts';
import { toleranceWords } from './words.ts';

export const INTACT = '#000000';
export const DAMAGED = '#e0201b';
const TARGET = '#ee8400';

/** The arm's centre line. A white edge keeps it clear on the darkest part of a map. */
export function armMark(label: string, geometry: Geometry, angles: Angles, color: string, dashed = false): MapMark {
  return {
    label,
    mark: lineMark(color, dashed),
    draw({ at }) {
      const joints = jointPositions(geometry, angles).map(at);
      const line = `M${joints.map(({ x, y }) => `${x},${y}`).join('L')}`;
      const dots = joints.map(({ x, y }) => `M${x},${y}h0`).join('');
      return (
        <g fill="none" stroke-linecap="round" stroke-linejoin="round">
          <g stroke={PAPER} opacity={0.85}>
            <path d={line} stroke-width={4.5} />
            <path d={dots} stroke-width={8} />
          </g>
          <path d={line} stroke={color} stroke-width={2.4} stroke-dasharray={dashed ? '3 5' : undefined} />
          <path d={dots} stroke={color} stroke-width={6} />
        </g>
      );
    },
  };
}

function symbolMark(label: string, points: readonly Point[], mark: VNode): MapMark {
  return {
    label,
    mark,
    draw: ({ at }) =>
      points.map(at).map(({ x, y }, index) => (
        <g key={index} transform={`translate(${x},${y})`}>
          {mark}
        </g>
      )),
  };
}

export function choiceMark(label: string, point: Point): MapMark {
  return symbolMark(label, [point], <circle r={4} fill={PAPER} stroke={INK} stroke-width={1.2} />);
}

export function tipMark(point: Point): MapMark {
  const diamond = <path d="M0,-6L6,0L0,6L-6,0Z" fill={DAMAGED} stroke={PAPER} stroke-width={1.2} />;
  return symbolMark('measured tip', [point], diamond);
}

function earlierTipsMark(points: readonly Point[]): MapMark {
  const diamond = <path d="M0,-3.5L3.5,0L0,3.5L-3.5,0Z" fill={PAPER} stroke={DAMAGED} stroke-width={1.2} />;
  return symbolMark('earlier tips', points, diamond);
}

/** The disk in which a tip counts as on target, to scale. Cross hairs show where a small one hides under the tip. */
export function targetMark(target: Point, tolerance: number): MapMark {
  const disk = (radius: number, from: number, length: number): VNode => {
    const hairs = `M${from},0h${length}M${-from},0h${-length}M0,${from}v${length}M0,${-from}v${-length}`;
    return (
      <g stroke={TARGET} stroke-width={2}>
        <path d={hairs} stroke={PAPER} stroke-width={4} stroke-linecap="round" />
        <path d={hairs} />
        <circle r={radius} fill={TARGET} fill-opacity={0.15} />
      </g>
    );
  };
  return {
    label: `target, ${toleranceWords(tolerance)}`,
    mark: disk(4.5, 4.5, 3.5),
    draw({ at, pixelsPerMetre, side }) {
      const radius = pixel(tolerance * pixelsPerMetre);
      const { x, y } = at(target);
      return <g transform={`translate(${x},${y})`}>{disk(radius, Math.max(radius, 7), pixel(side / 60))}</g>;
    },
  };
}

/** The true pose where a simulator gave it. On hardware, only what was sent is known, and is drawn dashed. */
function damagedArmMarks(geometry: Geometry, { truth, sentDegrees, jams = [], damage }: Trial): MapMark[] {
  if (truth) return [armMark('damaged arm', geometry, truth.jointDegrees.map(radians), DAMAGED)];
  if (!sentDegrees || (damage === 'none' && jams.length === 0)) return [];
  const known = sentDegrees.map((sent, joint) => jams.find((jam) => jam.joint === joint)?.degrees ?? sent);
  return [armMark(jams.length > 0 ? 'as sent, with jams' : 'as sent', geometry, known.map(radians), DAMAGED, true)];
}

/** What the last of `trials` commanded and what came of it, with the tips measured before. */
export function trialMarks(geometry: Geometry, trials: readonly Trial[]): MapMark[] {
  const trial = trials.at(-1);
  if (!trial) return [];
  return [
    ...tipsMarks(trials.slice(0, -1)),
    armMark('intact arm', geometry, trial.controller.map(angleOfGene), INTACT),
    ...damagedArmMarks(geometry, trial),
    ...(trial.position ? [tipMark(trial.position)] : []),
  ];
}

export function tipsMarks(trials: readonly Trial[]): MapMark[] {
  const tips = trials.flatMap(({ position }) => position ?? []);
  return tips.length > 0 ? [earlierTipsMark(tips)] : [];
}
