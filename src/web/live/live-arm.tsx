import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { radians } from '../../../base/plane.ts';
import { jointPositions } from '../../../hal/model/kinematics.ts';
import type { RigStatus } from '../../api/rig.ts';
import { type LegendEntry, lineMark } from '../../plots/legend.tsx';
import type { MapFrame } from '../../plots/map.tsx';
import { DAMAGED, INTACT } from '../../plots/marks.tsx';
import { MUTED, PAPER } from '../../plots/theme.ts';
import { isLive, pose } from '../service/link.ts';
import { troublesOf } from './troubles.ts';

/** Poses come 25 times a second. Easing toward the latest over about that long fills the frames between. */
const EASING_MS = 45;
const SETTLED_DEGREES = 0.05;
const JOINT_PIXELS = 22;
const LEGIBLE_PIXELS = 14;

function lookOf(rig: RigStatus): { label: string; color: string; dashed: boolean } {
  if (!isLive.value) return { label: 'last known pose', color: MUTED, dashed: true };
  const color = troublesOf(rig).flat().length > 0 ? DAMAGED : INTACT;
  return { label: rig.abilities.feedback ? 'arm now' : 'arm now, as sent', color, dashed: false };
}

export function liveArmLegend(rig: RigStatus): LegendEntry[] {
  const { label, color, dashed } = lookOf(rig);
  return rig.pose ? [{ label, mark: lineMark(color, dashed) }] : [];
}

function useEased(goal?: readonly number[]): readonly number[] | undefined {
  const [shown, show] = useState(goal);
  const [clock] = useState({ time: 0 });
  useEffect(() => {
    if (shown === goal) return;
    const frame = requestAnimationFrame((time) => {
      const share = 1 - Math.exp(-Math.min(time - clock.time, EASING_MS) / EASING_MS);
      clock.time = time;
      const far =
        goal &&
        shown?.length === goal.length &&
        goal.some((to, joint) => Math.abs(to - shown[joint]) > SETTLED_DEGREES);
      show(far ? goal.map((to, joint) => shown[joint] + share * (to - shown[joint])) : goal);
    });
    return () => cancelAnimationFrame(frame);
  });
  return shown;
}

interface LiveArmProps {
  rig: RigStatus;
  frame: MapFrame;
  selected?: number;
  onJoint(joint: number): void;
}

/** A layer of its own, so that a frame of motion redraws nothing but the arm. */
export function LiveArm({ rig, frame, selected, onJoint }: LiveArmProps): VNode | null {
  const degrees = useEased(pose.value?.jointDegrees);
  const troubles = useMemo(() => troublesOf(rig), [rig]);
  const { color, dashed } = lookOf(rig);
  if (!degrees) return null;
  const points = jointPositions(rig.geometry, degrees.map(radians)).map(frame.at);
  const line = `M${points.map(({ x, y }) => `${x},${y}`).join('L')}`;
  const size = Math.min(JOINT_PIXELS, 0.75 * Math.min(...rig.geometry.links) * frame.pixelsPerMetre);
  return (
    // The servos' tiles do for the keyboard and a screen reader what the joints do for a pointer.
    <svg class="overlay arm" aria-hidden="true" fill="none" stroke-linecap="round" stroke-linejoin="round">
      <path d={line} stroke={PAPER} stroke-width={8} opacity={0.85} />
      <path d={line} stroke={color} stroke-width={5} stroke-dasharray={dashed ? '1 8' : undefined} />
      {!dashed &&
        points.slice(0, -1).map(({ x, y }, joint) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: see above
          <g key={joint} class="joint" transform={`translate(${x},${y})`} onClick={() => onJoint(joint)}>
            <circle r={0.7 * size} class={joint === selected ? 'reach selected' : 'reach'} />
            <circle
              r={size / 2 - 1}
              fill={troubles[joint].length > 0 ? color : PAPER}
              stroke={color}
              stroke-width={2}
            />
            <text y={0.2 * size} font-size={0.56 * size} fill={troubles[joint].length > 0 ? PAPER : INTACT}>
              {size >= LEGIBLE_PIXELS && joint}
            </text>
          </g>
        ))}
    </svg>
  );
}
