import { distance, type Point } from '../../base/plane.ts';
import type { Sample } from './tracker.ts';

export interface Measurement {
  position: Point;
  /** The RMS distance of the averaged points from `position`. */
  spread: number;
}

/** In median distances from the centre. Under Gaussian noise this is 4.7σ, so only real outliers are dropped. */
const OUTLIER_DISTANCE = 4;

/** The mean of one or more points, leaving out those far from their median, such as a reflection or a garbled line. */
export function robustAverage(points: readonly Point[]): Measurement {
  const centre = { x: upperMedian(points.map(({ x }) => x)), y: upperMedian(points.map(({ y }) => y)) };
  const limit = OUTLIER_DISTANCE * upperMedian(points.map((point) => distance(point, centre)));
  const kept = points.filter((point) => distance(point, centre) <= limit);
  const mean = (of: (point: Point) => number): number => kept.reduce((sum, point) => sum + of(point), 0) / kept.length;
  // Summing differences from the centre keeps identical points exact.
  const position = { x: centre.x + mean(({ x }) => x - centre.x), y: centre.y + mean(({ y }) => y - centre.y) };
  return { position, spread: Math.sqrt(mean((point) => distance(point, position) ** 2)) };
}

/** The robust average of sightings, with their heading if they have one. */
export function averageOf(samples: readonly Sample[]): Sample {
  const aheads = samples.flatMap(({ ahead }) => ahead ?? []);
  return { ...robustAverage(samples).position, ...(aheads.length > 0 && { ahead: robustAverage(aheads).position }) };
}

function upperMedian(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1];
}
