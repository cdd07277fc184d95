import type { VNode } from 'preact';
import type { MapData } from '../api/maps.ts';
import type { Run, Trial } from '../api/runs.ts';
import { LineChart } from './line-chart.tsx';
import { MapFigure } from './map.tsx';
import { choiceMark, targetMark, trialMarks } from './marks.tsx';
import { centimetres, damageWords, runName, toleranceWords } from './words.ts';

function resultWords({ distance, unfinished }: Trial): string {
  if (unfinished) return 'unfinished';
  return distance === null ? 'no measurement' : `${centimetres(distance)} from the target`;
}

interface TrialFigureProps {
  run: Run;
  /** How many trials have been made; 0 shows the first choice. */
  after: number;
  map?: MapData;
  side?: number;
}

export function TrialFigure({ run, after, map, side }: TrialFigureProps): VNode {
  const { geometry, target, tolerance } = run;
  const trial = run.trials[after - 1];
  const marks = [
    targetMark(target, tolerance),
    ...trialMarks(geometry, run.trials.slice(0, after)),
    ...(map?.next ? [choiceMark('next choice', map.next)] : []),
  ];
  return (
    <MapFigure
      title={trial ? `Trial ${after}: ${resultWords(trial)}` : 'Before the first trial'}
      subtitle={trial?.missing ?? `${run.strategy}; damage: ${damageWords((trial ?? run).damage)}`}
      {...{ geometry, target, marks, side }}
      layer={map?.layer}
    />
  );
}

interface DistanceChartProps {
  runs: readonly Run[];
  cursor?: number;
  width?: number;
  height?: number;
}

export function DistanceChart({ runs, ...layout }: DistanceChartProps): VNode {
  const series = runs.map((run, index) => ({
    label: runs.length > 1 ? `${index + 1}. ${runName(run)}` : undefined,
    points: run.trials.map(({ number, distance }) => ({ x: number, y: distance ?? Number.NaN })),
  }));
  const tolerances = [...new Set(runs.map(({ tolerance }) => tolerance))];
  return (
    <LineChart
      title="Distance to the target"
      xLabel="trial"
      yLabel="measured distance (m)"
      series={series}
      levels={tolerances.map((y) => ({ label: `tolerance, ${toleranceWords(y)}`, y }))}
      xIncludes={[1, 2]}
      yIncludes={[0]}
      {...layout}
    />
  );
}
