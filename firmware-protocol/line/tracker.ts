import { parseDecimal } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';
import { decodeFrame, encodeFrame } from './frame.ts';

/** One look at the marker. The sequence number changes with each look, so a tracker that is stuck shows it. */
export interface TrackerLine {
  sequence: number;
  /** Null while the marker is hidden. */
  position: Point | null;
}

export function encodeTrackerLine({ sequence, position }: TrackerLine): string {
  return encodeFrame('<', { sequence, words: position ? ['POS', `${position.x}`, `${position.y}`] : ['HIDDEN'] });
}

/** Undefined for any other line, and for a broken one. */
export function decodeTrackerLine(line: string): TrackerLine | undefined {
  const frame = decodeFrame('<', line);
  if (!frame) return undefined;
  const [name, ...numbers] = frame.words;
  if (name === 'HIDDEN') return { sequence: frame.sequence, position: null };
  const [x, y] = numbers.map(parseDecimal);
  return name === 'POS' && Number.isFinite(x + y) ? { sequence: frame.sequence, position: { x, y } } : undefined;
}
