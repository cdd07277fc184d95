// What can be told about rows that come from elsewhere, with no word on how they were made.
import { clamp } from '../../base/plane.ts';
import { collides, withinStops } from '../../hal/model/collisions.ts';
import { angleOfGene } from '../../hal/model/kinematics.ts';
import { MAX_GRID_SIZE } from '../api/archives.ts';
import { type Archive, controllerAt, eliteCount } from './archive.ts';
import { cellOf, defaultExtent } from './grid.ts';

/** The share of its grid that a finished archive fills. */
const USUAL_FILL = 0.593;
/** The share of rows that may land in another's cell on their own grid, as when digits were lost. */
const FEW_STRAYS = 0.01;
/** More than this share do on a grid that is not theirs, unless its cells are too small for rows to meet. */
const MANY_STRAYS = 0.04;

/** The rows whose genes no earlier row has. */
export function distinctRows(archive: Archive): number[] {
  const { x, y, performance } = archive;
  const rowWith = new Map<number, number>();
  const rows: number[] = [];
  for (let row = 0; row < x.length; row++) {
    // Equal genes give equal fingerprints, and other genes hardly ever do.
    const fingerprint = x[row] + Math.PI * y[row] + Math.E * performance[row];
    const earlier = rowWith.get(fingerprint);
    if (earlier === undefined) rowWith.set(fingerprint, row);
    else if (String(controllerAt(archive, earlier)) === String(controllerAt(archive, row))) continue;
    rows.push(row);
  }
  return rows;
}

/**
 * The grid that these rows were made on: it gives them a cell each, and the next finer one does not. If there is none,
 * as for a Voronoi archive, the grid that so many elites would fill.
 */
export function fitGridSize({ geometry, x, y }: Archive, rows: readonly number[]): number {
  const extent = defaultExtent(geometry);
  const filledAtSize = new Uint16Array((MAX_GRID_SIZE + 1) ** 2);
  const separates = (size: number, strays: number): boolean => {
    const grid = { size, extent };
    let spare = strays * rows.length;
    for (let index = 0; index < rows.length && spare >= 0; index++) {
      const cell = cellOf(grid, x[rows[index]], y[rows[index]]);
      if (filledAtSize[cell] === size) spare--;
      filledAtSize[cell] = size;
    }
    return spare >= 0;
  };
  const sizeAt = (fill: number): number => clamp(Math.round(Math.sqrt(rows.length / fill)), 2, MAX_GRID_SIZE);
  let size = sizeAt(1);
  while (size <= MAX_GRID_SIZE && !separates(size, FEW_STRAYS)) size++;
  return size <= MAX_GRID_SIZE && !separates(size + 1, MANY_STRAYS) ? size : sizeAt(USUAL_FILL);
}

/** How many rows repeat an earlier one, and how many the guard would refuse on the intact arm. */
export function countOddRows(
  archive: Archive,
  distinct = distinctRows(archive),
): { duplicates: number; colliding: number; beyondStops: number } {
  const counts = { duplicates: eliteCount(archive) - distinct.length, colliding: 0, beyondStops: 0 };
  for (let elite = 0; elite < eliteCount(archive); elite++) {
    const angles = controllerAt(archive, elite).map(angleOfGene);
    if (collides(archive.geometry, angles)) counts.colliding++;
    if (!withinStops(archive.geometry, angles)) counts.beyondStops++;
  }
  return counts;
}
