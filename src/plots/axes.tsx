import type { ScaleContinuousNumeric } from 'd3-scale';
import type { VNode } from 'preact';
import { GRID, MUTED, RULE } from './theme.ts';

/** A linear or logarithmic d3 scale, whose range is in the figure's pixels. */
export type Scale = ScaleContinuousNumeric<number, number>;

export interface Tick {
  at: number;
  text: string;
}

/** About one tick in each `spacing` pixels. */
export function ticksOf(scale: Scale, spacing: number, wholeNumbers = false): Tick[] {
  const [from, to] = scale.range();
  const count = Math.max(2, Math.round(Math.abs(to - from) / spacing));
  const values = scale.ticks(count);
  const decades = 'base' in scale ? values.filter((value) => /^-?1e/.test(value.toExponential())) : [];
  if (decades.length > 2) return decades.map((value) => ({ at: scale(value), text: powerOfTen(value) }));
  const format = scale.tickFormat(count, wholeNumbers ? ',d' : 'base' in scale ? ',~g' : undefined);
  return values
    .filter((value) => !wholeNumbers || Number.isInteger(value))
    .map((value) => ({ at: scale(value), text: format(value) }))
    .filter(({ text }) => text !== '');
}

function powerOfTen(value: number): string {
  const exponent = String(Math.round(Math.log10(Math.abs(value))));
  return `${value < 0 ? '−' : ''}10${exponent.replace('-', '⁻').replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)])}`;
}

interface AxesProps {
  x: Scale;
  /** Its range runs from the bottom to the top. */
  y: Scale;
  xLabel: string;
  yLabel?: string;
  xTicks?: Tick[];
  yTicks?: Tick[];
}

/** The room that axes need outside the scales' ranges. */
export const AXIS_ROOM = { left: 58, bottom: 42 };

export function Axes({ x, y, xLabel, yLabel, xTicks = ticksOf(x, 70), yTicks = ticksOf(y, 50) }: AxesProps): VNode {
  const [left, right] = x.range();
  const [bottom, top] = y.range();
  const gridLines = [
    ...xTicks.map(({ at }) => `M${pixel(at)},${top}V${bottom}`),
    ...yTicks.map(({ at }) => `M${left},${pixel(at)}H${right}`),
  ];
  const tickMarks = [
    ...xTicks.map(({ at }) => `M${pixel(at)},${bottom}v4`),
    ...yTicks.map(({ at }) => `M${left},${pixel(at)}h-4`),
  ];
  return (
    <g>
      <path d={gridLines.join('')} stroke={GRID} fill="none" />
      <path d={`M${left},${top}V${bottom}H${right}${tickMarks.join('')}`} stroke={RULE} fill="none" />
      <g fill={MUTED} font-size={11}>
        {xTicks.map(({ at, text }) => (
          <text key={at} x={pixel(at)} y={bottom + 17} text-anchor="middle">
            {text}
          </text>
        ))}
        {yTicks.map(({ at, text }) => (
          <text key={at} x={left - 7} y={pixel(at + 4)} text-anchor="end">
            {text}
          </text>
        ))}
      </g>
      <text x={(left + right) / 2} y={bottom + 34} text-anchor="middle">
        {xLabel}
      </text>
      <text transform={`translate(${left - 42},${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
        {yLabel}
      </text>
    </g>
  );
}

/** Rounds a coordinate to what an eye can tell, which keeps files small. */
export function pixel(value: number): number {
  return Math.round(value * 10) / 10;
}
