import { round } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';
import { armLength, type Geometry } from '../../hal/model/geometry.ts';
import type { Controller } from '../../hal/model/kinematics.ts';
import type { ArchiveInfo, ArchiveSettings } from '../api/archives.ts';
import { gridOf } from './grid.ts';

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
  /** What it was built with; absent if it came from a file. */
  settings?: ArchiveSettings;
}

export function eliteCount(archive: Archive): number {
  return archive.x.length;
}

export function controllerAt({ genes, geometry }: Archive, elite: number): number[] {
  return geometry.links.map((_, joint) => genes[elite * geometry.links.length + joint]);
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

/** Minus the population variance of the genes: best when all joints bend alike. */
export function performanceOf(controller: Controller): number {
  let sum = 0;
  for (const gene of controller) sum += gene;
  const mean = sum / controller.length;
  let performance = 0;
  for (const gene of controller) performance -= (gene - mean) * (gene - mean);
  return performance / controller.length;
}

export function archiveInfo(archive: Archive): ArchiveInfo {
  const { geometry, performance, gridSize, settings } = archive;
  return {
    cells: eliteCount(archive),
    meanPerformance: performance.reduce((sum, value) => sum + value, 0) / performance.length,
    bestPerformance: performance.reduce((best, value) => Math.max(best, value), -Infinity),
    joints: geometry.links.length,
    armLength: round(armLength(geometry), 9),
    gridSize,
    gridExtent: gridOf(archive).extent,
    settings,
  };
}
