import type { Point } from '../../base/plane.ts';
import type { Geometry } from '../../hal/model/geometry.ts';

/** The behaviour-performance map. Its elites lie in flat columns, which workers share and the cache loads at once. */
export interface Archive {
  geometry: Geometry;
  /** Cells along each axis of the grid. */
  gridSize: number;
  /** Each elite's genes, one elite after another. */
  genes: Float64Array;
  /** Where each elite puts the intact arm's tip. */
  x: Float64Array;
  y: Float64Array;
  performance: Float64Array;
}

export function eliteCount(archive: Archive): number {
  return archive.x.length;
}

export function controllerAt({ genes, geometry }: Archive, elite: number): number[] {
  const joints = geometry.links.length;
  return Array.from(genes.subarray(elite * joints, (elite + 1) * joints));
}

export function nearestElite({ x, y }: Archive, point: Point): number {
  let nearest = 0;
  let least = Infinity;
  for (let elite = 0; elite < x.length; elite++) {
    const squared = (x[elite] - point.x) ** 2 + (y[elite] - point.y) ** 2;
    if (squared < least) {
      least = squared;
      nearest = elite;
    }
  }
  return nearest;
}
