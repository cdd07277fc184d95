import { round } from '../../base/numbers.ts';
import { armLength, type Geometry } from '../../hal/model/geometry.ts';

/** `size` × `size` square cells over [−extent, extent]², which holds all that the arm can reach. */
export interface Grid {
  size: number;
  extent: number;
}

/** The notebook's 0.7 m for its 0.62 m arm, and in proportion for any other. */
export function defaultExtent(geometry: Geometry): number {
  return round((0.7 * armLength(geometry)) / 0.62, 9);
}

/** An archive's grid. */
export function gridOf(archive: { geometry: Geometry; gridSize: number; settings?: { gridExtent?: number } }): Grid {
  return { size: archive.gridSize, extent: archive.settings?.gridExtent ?? defaultExtent(archive.geometry) };
}

/** The column of an x, or the row of a y. The order of operations is the notebook's, so edges round as they do there. */
export function cellAlong({ size, extent }: Grid, value: number): number {
  return (((value + extent) / extent) * (size / 2)) | 0;
}

/** Cells are numbered row by row, from the corner at (−extent, −extent). */
export function cellOf(grid: Grid, x: number, y: number): number {
  return cellAlong(grid, y) * grid.size + cellAlong(grid, x);
}
