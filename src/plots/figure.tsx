import type { ComponentChildren, VNode } from 'preact';
import { FONT_FAMILY, fitText, INK, MUTED, PAPER } from './theme.ts';

export interface Heading {
  title: string;
  subtitle?: string;
}

interface FigureProps extends Heading {
  width: number;
  height: number;
  children: ComponentChildren;
}

const INSET = 12;

/** The room that a figure's heading takes at its top. */
export function headingHeight({ subtitle }: Heading): number {
  return subtitle ? 50 : 34;
}

/**
 * The root of every figure: a complete SVG document with a heading, which is also its accessible name.
 * Give no attribute inside it an empty string: Preact prints that as a bare name, which is not XML.
 */
export function Figure({ width, height, title, subtitle, children }: FigureProps): VNode {
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      class="figure"
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={subtitle ? `${title}. ${subtitle}` : title}
      font-family={FONT_FAMILY}
      font-size={12}
      fill={INK}
    >
      <rect width={width} height={height} fill={PAPER} />
      <text x={INSET} y={21} font-size={14} font-weight="bold">
        {fitText(title, width - INSET, 15)}
      </text>
      {subtitle && (
        <text x={INSET} y={38} fill={MUTED}>
          {fitText(subtitle, width - INSET)}
        </text>
      )}
      {children}
    </svg>
  );
}
