import { extent } from 'd3-array';
import { scaleLinear, scaleLog } from 'd3-scale';
import { line } from 'd3-shape';
import type { VNode } from 'preact';
import type { Point } from '../../base/plane.ts';
import { AXIS_ROOM, Axes, pixel, type Scale, ticksOf } from './axes.tsx';
import { Figure, type Heading, headingHeight } from './figure.tsx';
import { Legend, legendHeight, lineMark } from './legend.tsx';
import { MUTED, PAPER, seriesColor } from './theme.ts';

export interface Series {
  /** A series with a label is in the legend. */
  label?: string;
  /** A point whose `y` is NaN leaves a gap. */
  points: readonly Point[];
  color?: string;
  dashed?: boolean;
}

export interface LineChartProps extends Heading {
  series: readonly Series[];
  xLabel: string;
  yLabel: string;
  /** Horizontal reference lines, such as a tolerance. */
  levels?: readonly { label: string; y: number }[];
  /** Values that an axis must include beside the data's, such as 0. */
  xIncludes?: readonly number[];
  yIncludes?: readonly number[];
  logY?: boolean;
  /** Marks the points at this x. */
  cursor?: number;
  width?: number;
  height?: number;
}

const MOST_DOTS = 40;

export function LineChart(props: LineChartProps): VNode {
  const { series, levels = [], xIncludes = [], yIncludes = [], logY, cursor, width = 560, height = 320 } = props;
  const drawable = ({ y }: Point): boolean => Number.isFinite(y) && (!logY || y > 0);
  const colored = series.map((one, index) => ({ ...one, color: one.color ?? seriesColor(index) }));
  const legend = [
    ...colored.flatMap(({ label, color, dashed }) => (label ? [{ label, mark: lineMark(color, dashed) }] : [])),
    ...levels.map(({ label }) => ({ label, mark: lineMark(MUTED, true) })),
  ];
  const [left, right] = [AXIS_ROOM.left, width - 18];
  const bottom = height - AXIS_ROOM.bottom - legendHeight(legend, right - left) - 4;
  const top = headingHeight(props) + 4;

  const points = series.flatMap((one) => one.points);
  const xs = [...points.map(({ x }) => x), ...xIncludes];
  const ys = [...points.filter(drawable).map(({ y }) => y), ...levels.map(({ y }) => y), ...yIncludes];
  const [first, last] = spanOf(xs);
  // Dots stay clear of the axes.
  const margin = series.some((one) => one.points.length <= MOST_DOTS) ? 0.03 * (last - first) : 0;
  const x = scaleLinear([first - margin, last + margin], [left, right]);
  const y: Scale = (logY ? scaleLog() : scaleLinear()).domain(spanOf(ys)).range([bottom, top]).nice();
  const path = line<Point>()
    .defined(drawable)
    .x((point) => pixel(x(point.x)))
    .y((point) => pixel(y(point.y)));

  return (
    <Figure width={width} height={height} title={props.title} subtitle={props.subtitle}>
      <Axes
        x={x}
        y={y}
        xLabel={props.xLabel}
        yLabel={props.yLabel}
        xTicks={ticksOf(x, 60, xs.every(Number.isInteger))}
      />
      {levels.map((level) => (
        <path key={level.label} d={`M${left},${pixel(y(level.y))}H${right}`} stroke={MUTED} stroke-dasharray="4 3" />
      ))}
      {colored.map(({ points, color, dashed }, index) => (
        <g key={index} stroke={color} stroke-width={2} fill={PAPER}>
          <path
            d={path(points) || undefined}
            fill="none"
            stroke-linejoin="round"
            stroke-dasharray={dashed ? '5 4' : undefined}
          />
          {points
            .filter((point) => drawable(point) && (points.length <= MOST_DOTS || point.x === cursor))
            .map((point) => (
              <circle
                key={point.x}
                cx={pixel(x(point.x))}
                cy={pixel(y(point.y))}
                r={point.x === cursor ? 4.5 : 3}
                fill={point.x === cursor ? color : undefined}
              />
            ))}
        </g>
      ))}
      <Legend entries={legend} x={left} y={bottom + AXIS_ROOM.bottom} width={right - left} />
    </Figure>
  );
}

/** The least and the greatest value, kept apart so that a scale over them has a length. */
function spanOf(values: Iterable<number>): [number, number] {
  const [low = 1, high = 1] = extent(values);
  return [low, high > low ? high : low + (Math.abs(low) || 1)];
}
