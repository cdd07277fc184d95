import { parseDecimal } from '../../../base/numbers.ts';
import type { Point } from '../../../base/plane.ts';

const NO_MARKER = /^((nan|none|null|hidden|lost)[\s,;]*)+$/;

/** Reads `1.5,2`, `1.5 2`, `(1.5, 2)`, `x=1.5 y=2` or `1,5;2` as a point, and `nan,nan` or `none` as null. */
export function parsePlainLine(line: string): Point | null | undefined {
  const bare = line
    .trim()
    .toLowerCase()
    .replace(/^[([](.*)[)\]]$/, '$1')
    .replace(/^x\s*[=:](.*)y\s*[=:]/, '$1')
    .replace(/[,;]$/, '')
    .trim();
  if (NO_MARKER.test(bare)) return null;
  const parts = bare.includes(';') ? bare.replaceAll(',', '.').split(';') : bare.split(/\s*,\s*|\s+/);
  const [x, y] = parts.map(parseDecimal);
  return parts.length === 2 && Number.isFinite(x + y) ? { x, y } : undefined;
}
