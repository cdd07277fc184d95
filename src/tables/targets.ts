import type { Point } from '../../base/plane.ts';
import { readTable } from './read.ts';

/** The names that the two columns may have. */
const HEADERS = [
  ['x', 'y'],
  ['target_x', 'target_y'],
];

/** Reads targets, in metres, from a table with the columns x and y, or with two columns and no header. */
export async function readTargets(path: string): Promise<Point[]> {
  const { columns } = await readTable(path, {
    expected: 'the columns x and y, in metres',
    maxBytes: 16 * 2 ** 20,
    maxRows: 100_000,
    pick: (names) => HEADERS.find((header) => header.every((name) => names.includes(name))),
    impliedHeader: (width) => (width === 2 ? HEADERS[0] : undefined),
  });
  const [x, y] = columns.values();
  return x.map((_, row) => ({ x: x[row], y: y[row] }));
}
