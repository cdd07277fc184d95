import type { Point } from '../../base/plane.ts';
import type { Angles, Geometry } from './geometry.ts';

/** One gene in [0, 1] for each joint. */
export type Controller = readonly number[];

export function angleOfGene(gene: number): number {
  return Math.PI * (gene - 0.5);
}

export function geneOfAngle(angle: number): number {
  return angle / Math.PI + 0.5;
}

/** The base, each further joint, and the tip. With `hᵢ` the sum of the angles up to joint `i`, link `i` adds `l·(sin hᵢ, cos hᵢ)`. */
export function jointPositions({ links }: Pick<Geometry, 'links'>, angles: Angles): Point[] {
  const points: Point[] = [{ x: 0, y: 0 }];
  let heading = 0;
  for (let joint = 0; joint < links.length; joint++) {
    heading += angles[joint];
    const { x, y } = points[joint];
    points.push({ x: x + links[joint] * Math.sin(heading), y: y + links[joint] * Math.cos(heading) });
  }
  return points;
}

export function tipPosition(geometry: Pick<Geometry, 'links'>, angles: Angles): Point {
  return jointPositions(geometry, angles)[geometry.links.length];
}
