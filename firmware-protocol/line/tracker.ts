import { parseDecimal } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';

export const MAX_TRACKER_LINE = 120;
export const TRACKER_COUNTS = 65_536;

/** One look at the marker. The count goes up with each look, so a tracker that is stuck shows it. */
export interface TrackerLine {
  count: number;
  /** Null while the marker is hidden. */
  position: Point | null;
}

const LINE = /^(POS (\d{1,5}) (?:(\S+) (\S+)|hidden))\*([0-9A-F]{2})$/i;

export function encodeTrackerLine({ count, position }: TrackerLine): string {
  const body = `POS ${count} ${position ? `${position.x} ${position.y}` : 'hidden'}`;
  return `${body}*${checksum(body).toString(16).padStart(2, '0')}\n`;
}

/** Undefined for any other line, and for a broken one. */
export function decodeTrackerLine(line: string): TrackerLine | undefined {
  const [, body, count, x, y, sum] = LINE.exec(line) ?? [];
  if (!body || checksum(body) !== Number.parseInt(sum, 16)) return undefined;
  const position = x ? { x: parseDecimal(x), y: parseDecimal(y) } : null;
  return position && Number.isNaN(position.x + position.y) ? undefined : { count: Number(count), position };
}

function checksum(body: string): number {
  return [...body].reduce((sum, letter) => sum ^ letter.charCodeAt(0), 0);
}
