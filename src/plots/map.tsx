import { scaleLinear, scaleLog } from 'd3-scale';
import type { ComponentChildren, VNode } from 'preact';
import type { Point } from '../../base/plane.ts';
import { armLength, type Geometry } from '../../hal/model/geometry.ts';
import type { MapLayer } from '../api/maps.ts';
import { AXIS_ROOM, Axes, pixel, type Scale, ticksOf } from './axes.tsx';
import { Figure, type Heading, headingHeight } from './figure.tsx';
import { Legend, type LegendEntry, legendHeight, swatchMark } from './legend.tsx';
import { MUTED, RULE } from './theme.ts';

/** The square of the arm's plane in a figure: metres to pixels, at one scale on both axes. */
export interface MapFrame {
  x: Scale;
  y: Scale;
  side: number;
  pixelsPerMetre: number;
  at(point: Point): Point;
}

const BAR = { gap: 12, width: 12, room: 84 };
/** What a map needs beside its square. */
export const MAP_ROOM = { width: AXIS_ROOM.left + BAR.room, height: AXIS_ROOM.bottom };

/** The frame holds the arm's whole reach, the map, and any target that lies beyond them. */
export function mapFrame(side: number, top: number, { geometry, layer, target }: MapContent): MapFrame {
  const reach = Math.max(1.1 * armLength(geometry), layer?.extent ?? 0);
  const extent = target ? Math.max(reach, 1.05 * Math.abs(target.x), 1.05 * Math.abs(target.y)) : reach;
  const x = scaleLinear([-extent, extent], [AXIS_ROOM.left, AXIS_ROOM.left + side]);
  const y = scaleLinear([-extent, extent], [top + side, top]);
  const at = (point: Point): Point => ({ x: pixel(x(point.x)), y: pixel(y(point.y)) });
  return { x, y, side, pixelsPerMetre: side / (2 * extent), at };
}

export interface MapContent {
  geometry: Geometry;
  layer?: MapLayer;
  target?: Point;
}

/** Axes, the map with its colour bar, and the keep-out boxes. */
export function MapPlot({ frame, geometry, layer }: MapContent & { frame: MapFrame }): VNode {
  const x = frame.x.copy().clamp(true);
  const y = frame.y.copy().clamp(true);
  return (
    <g>
      <Axes x={x} y={y} xLabel="x (m)" yLabel="y (m)" xTicks={ticksOf(x, 62)} yTicks={ticksOf(y, 62)} />
      {layer && (
        <>
          <image
            href={layer.image}
            x={x(-layer.extent)}
            y={y(layer.extent)}
            width={2 * layer.extent * frame.pixelsPerMetre}
            height={2 * layer.extent * frame.pixelsPerMetre}
            image-rendering="optimizeSpeed"
          />
          <ColorBar frame={frame} layer={layer} />
        </>
      )}
      {geometry.keepOuts.map((box, index) => (
        <path
          key={index}
          d={`M${x(box.x.min)},${y(box.y.min)}H${x(box.x.max)}V${y(box.y.max)}H${x(box.x.min)}Z`}
          fill={RULE}
          fill-opacity={0.7}
        />
      ))}
    </g>
  );
}

function ColorBar({ frame, layer }: { frame: MapFrame; layer: MapLayer }): VNode {
  const left = frame.x.range()[1] + BAR.gap;
  const right = left + BAR.width;
  const [bottom, top] = frame.y.range();
  const scale: Scale = layer.scale === 'log' ? scaleLog() : scaleLinear();
  const ticks = ticksOf(scale.domain([layer.worst, layer.best]).range([bottom, top]), 60);
  return (
    <g>
      <image href={layer.bar} x={left} y={top} width={BAR.width} height={frame.side} preserveAspectRatio="none" />
      {ticks.map(({ at, text }) => (
        <g key={at} transform={`translate(${right},${pixel(at)})`}>
          <path d="M0,0h3" stroke={RULE} />
          <text x={5} y={4} fill={MUTED} font-size={11}>
            {text}
          </text>
        </g>
      ))}
      <text transform={`translate(${right + 54},${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
        {layer.label}
      </text>
    </g>
  );
}

/** Something drawn over a map, with its entry in the legend. */
export interface MapMark extends LegendEntry {
  draw(frame: MapFrame): ComponentChildren;
}

/** One entry for each kind of mark. */
export function mapLegend(marks: readonly MapMark[], { keepOuts }: Geometry): LegendEntry[] {
  return [...marks, ...(keepOuts.length > 0 ? [{ label: 'keep-out', mark: swatchMark(RULE) }] : [])];
}

interface MapFigureProps extends Heading, MapContent {
  marks?: readonly MapMark[];
  side?: number;
}

export function MapFigure(props: MapFigureProps): VNode {
  const { title, subtitle, geometry, layer, marks = [], side = 400 } = props;
  const top = headingHeight(props);
  const frame = mapFrame(side, top, props);
  const width = side + MAP_ROOM.width;
  const legend = { entries: mapLegend(marks, geometry), x: 12, y: top + side + MAP_ROOM.height, width: width - 12 };
  const height = legend.y + legendHeight(legend.entries, legend.width) + 6;
  return (
    <Figure width={width} height={height} title={title} subtitle={subtitle}>
      <MapPlot frame={frame} geometry={geometry} layer={layer} />
      {marks.map((mark) => mark.draw(frame))}
      <Legend {...legend} />
    </Figure>
  );
}
