import type { VNode } from 'preact';
import { round } from '../../../base/numbers.ts';
import type { Point } from '../../../base/plane.ts';
import type { MapData } from '../../api/maps.ts';
import type { RigStatus } from '../../api/rig.ts';
import type { Run } from '../../api/runs.ts';
import { Legend, legendHeight } from '../../plots/legend.tsx';
import { MAP_ROOM, type MapFrame, MapPlot, mapFrame, mapLegend } from '../../plots/map.tsx';
import { choiceMark, targetMark, tipMark, trialMarks } from '../../plots/marks.tsx';
import { FONT_FAMILY, INK } from '../../plots/theme.ts';
import { pointWords } from '../../plots/words.ts';
import { Sized } from '../parts/sized.tsx';
import { useResource } from '../service/use-resource.ts';
import { type Draft, isComplete } from './draft.ts';
import { LiveArm, liveArmLegend } from './live-arm.tsx';
import { finishedTrials, liveMarks } from './scene.ts';

interface LiveMapProps {
  rig: RigStatus;
  run?: Run;
  draft: Draft;
  /** A past trial, to show in place of the live arm. */
  reviewed?: number;
  joint?: number;
  onJoint(joint: number): void;
  /** Absent while the target cannot be changed. */
  onTarget?(target: Point): void;
}

const TOP = 6;
/** Room for two rows, so that the map keeps its size as the legend grows. */
const LEGEND_ROOM = 38;

export function LiveMap({ rig, run, draft, reviewed, joint, onJoint, onTarget }: LiveMapProps): VNode {
  const { geometry } = rig;
  const goal = run ?? (isComplete(draft) ? { target: draft.target, tolerance: draft.toleranceCm / 100 } : undefined);
  const { layer, next, error } = useMap(rig, run, reviewed, goal?.target);
  const marks = [
    ...(goal && goal.tolerance > 0 ? [targetMark(goal.target, goal.tolerance)] : []),
    ...(!run ? [] : reviewed === undefined ? liveMarks(run) : trialMarks(geometry, run.trials.slice(0, reviewed))),
    ...(next ? [choiceMark('next choice', next)] : []),
  ];
  const measured = reviewed === undefined && run?.trials.at(-1)?.position;
  const overArm = measured ? [tipMark(measured)] : [];
  const legend = [
    ...(reviewed === undefined ? liveArmLegend(rig) : []),
    ...mapLegend([...marks, ...overArm], geometry),
  ];

  const draw = (room: number, height: number): VNode => {
    const legendRoom = Math.max(LEGEND_ROOM, legendHeight(legend, room));
    const side = Math.max(100, Math.min(room - MAP_ROOM.width, height - MAP_ROOM.height - TOP - legendRoom));
    const frame = mapFrame(side, TOP, { geometry, layer, target: run?.target });
    const [left] = frame.x.range();
    const width = side + MAP_ROOM.width;
    const legendLeft = legendHeight(legend, width - left) <= legendRoom ? left : 0;
    return (
      <div class="map" style={{ width: `${width}px` }}>
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={`The arm's plane${layer ? `, coloured by ${layer.label}` : ''}${goal ? `; the target is at ${pointWords(goal.target)}` : ''}`}
          font-family={FONT_FAMILY}
          font-size={12}
          fill={INK}
        >
          <MapPlot frame={frame} geometry={geometry} layer={layer} />
          {marks.map((mark) => mark.draw(frame))}
          <Legend entries={legend} x={legendLeft} y={TOP + side + MAP_ROOM.height} width={width - legendLeft} />
        </svg>
        {onTarget && <TargetPicker frame={frame} onTarget={onTarget} />}
        {reviewed === undefined && <LiveArm rig={rig} frame={frame} selected={joint} onJoint={onJoint} />}
        <svg class="overlay" aria-hidden="true">
          {overArm.map((mark) => mark.draw(frame))}
        </svg>
        {reviewed !== undefined && <p class="status wary map-badge">Looking back: not the live arm</p>}
        {!layer && <p class="note map-note">{error ?? (rig.archive ? '' : 'The archive is not ready yet.')}</p>}
      </div>
    );
  };
  return <Sized class="map-room">{draw}</Sized>;
}

/** A run's map as it stood after a trial, or with no run the prior for the target. */
function useMap(rig: RigStatus, run?: Run, reviewed?: number, target?: Point): MapData & { error?: string } {
  const query = target ? `?x=${target.x}&y=${target.y}` : '';
  const path = run
    ? `runs/${run.id}/map?after=${reviewed ?? finishedTrials(run).length}`
    : rig.archive && `archives/${rig.archive}/map${query}`;
  const { data, latest, error } = useResource<MapData>(
    path || undefined,
    run && `${run.status} ${run.refusals.length}`,
  );
  return { layer: latest?.layer, next: data?.next, error };
}

/** For a pointer only: the keyboard has the target's two fields. */
function TargetPicker({ frame, onTarget }: { frame: MapFrame; onTarget(target: Point): void }): VNode {
  const [left] = frame.x.range();
  return (
    <div
      class="picker"
      aria-hidden="true"
      style={{ left: `${left}px`, top: `${TOP}px`, width: `${frame.side}px`, height: `${frame.side}px` }}
      onClick={({ offsetX, offsetY }) =>
        onTarget({ x: round(frame.x.invert(left + offsetX), 3), y: round(frame.y.invert(TOP + offsetY), 3) })
      }
    />
  );
}
