import type { VNode } from 'preact';
import { fitText, textWidth } from './theme.ts';

export interface LegendEntry {
  label: string;
  /** Drawn about the origin, within 9 pixels to each side. */
  mark: VNode;
}

const MARK_WIDTH = 23;
const GAP = 14;
const ROW_HEIGHT = 18;

export function lineMark(color: string, dashed = false): VNode {
  return <path d="M-9,0H9" stroke={color} stroke-width={2} stroke-dasharray={dashed ? '4 3' : undefined} />;
}

export function swatchMark(color: string): VNode {
  return <rect x={-6} y={-6} width={12} height={12} rx={2} fill={color} />;
}

function layOut(entries: readonly LegendEntry[], width: number): (LegendEntry & { x: number; row: number })[] {
  let x = 0;
  let row = 0;
  return entries.map(({ label, mark }) => {
    const fitted = fitText(label, width - MARK_WIDTH, 11);
    const own = MARK_WIDTH + textWidth(fitted, 11);
    if (x > 0 && x + own > width) {
      x = 0;
      row++;
    }
    const placed = { label: fitted, mark, x, row };
    x += own + GAP;
    return placed;
  });
}

export function legendHeight(entries: readonly LegendEntry[], width: number): number {
  return ROW_HEIGHT * ((layOut(entries, width).at(-1)?.row ?? -1) + 1);
}

interface LegendProps {
  entries: readonly LegendEntry[];
  x: number;
  y: number;
  width: number;
}

/** Entries in rows that wrap at `width`, from the corner (x, y) down. */
export function Legend({ entries, x, y, width }: LegendProps): VNode {
  return (
    <g font-size={11}>
      {layOut(entries, width).map((entry, index) => (
        <g key={index} transform={`translate(${Math.round(x + entry.x + 9)},${y + (entry.row + 0.5) * ROW_HEIGHT})`}>
          {entry.mark}
          <text x={MARK_WIDTH - 9} y={4}>
            {entry.label}
          </text>
        </g>
      ))}
    </g>
  );
}
