import { clamp, type Point } from '../../base/plane.ts';
import type { Angles, Box, Geometry } from './geometry.ts';
import { jointPositions } from './kinematics.ts';

/** The clearance that elites keep beyond the guard's, so that a servo's rounding does not make them collide. */
export const ELITE_MARGIN = 0.01;

/** Receives the gap between a link and a later link, or between a link and a keep-out box. */
type GapVisitor = (gap: number, link: number, obstacle: 'link' | 'keep-out', index: number) => void;

/**
 * Visits every gap in a pose, always in the same order. Links are capsules; a negative gap is a collision, and grows
 * more negative with its depth. Gaps that are evidently above `beyond` are skipped.
 */
export function visitGaps(geometry: Geometry, angles: Angles, visit: GapVisitor, beyond = Infinity): void {
  visitGapsAt(geometry, jointPositions(geometry, angles), visit, beyond);
}

function visitGapsAt(geometry: Geometry, points: readonly Point[], visit: GapVisitor, beyond: number): void {
  const { links, linkWidth, keepOuts } = geometry;
  for (let link = 0; link < links.length; link++) {
    const start = points[link];
    const end = points[link + 1];
    let between = 0;
    // A chain that is far from this link needs some length to come back; measured like `between`.
    let farUpTo = 0;
    for (let other = link + 2; other < links.length; other++) {
      between += links[other - 1];
      if (between + links[other] < farUpTo) continue;
      // Links that are close along the chain are never further apart than the chain between them is long.
      const required = Math.min(linkWidth, Math.max(between - 2 * ELITE_MARGIN, between / 4));
      const dx = (start.x + end.x - points[other].x - points[other + 1].x) / 2;
      const dy = (start.y + end.y - points[other].y - points[other + 1].y) / 2;
      const toMiddle = Math.sqrt(dx * dx + dy * dy) - links[link] / 2;
      farUpTo = between + links[other] / 2 + toMiddle - linkWidth - beyond;
      if (toMiddle - links[other] / 2 - required > beyond) continue;
      visit(segmentGap(start, end, points[other], points[other + 1]) - required, link, 'link', other);
    }
    for (let box = 0; box < keepOuts.length; box++) {
      if (axisSeparation(start, end, keepOuts[box]) - linkWidth / 2 > beyond) continue;
      visit(boxGap(start, end, keepOuts[box]) - linkWidth / 2, link, 'keep-out', box);
    }
  }
}

/** The smallest gap in a pose, in metres, capped at `enough`. A low cap saves time. */
export function clearance(geometry: Geometry, angles: Angles, enough = Infinity): number {
  return clearanceAt(geometry, jointPositions(geometry, angles), enough);
}

/** The same, for a caller that has the pose's `jointPositions` already. */
export function clearanceAt(geometry: Geometry, points: readonly Point[], enough: number): number {
  let least = enough;
  const keepLeast = (gap: number): void => {
    if (gap < least) least = gap;
  };
  visitGapsAt(geometry, points, keepLeast, enough);
  return least;
}

export function collides(geometry: Geometry, angles: Angles, margin = 0): boolean {
  return clearance(geometry, angles, margin) < margin;
}

export function withinStops({ stops }: Geometry, angles: Angles): boolean {
  return stops.every(({ min, max }, joint) => angles[joint] >= min - 1e-9 && angles[joint] <= max + 1e-9);
}

function side(a: Point, b: Point, point: Point): number {
  return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

function squaredDistanceToSegment(point: Point, a: Point, b: Point): number {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const along = clamp(((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);
  return (a.x + along * dx - point.x) ** 2 + (a.y + along * dy - point.y) ** 2;
}

/** The distance between two segments; if they cross, minus the shift that would part them. */
function segmentGap(a: Point, b: Point, c: Point, d: Point): number {
  const nearest = Math.sqrt(
    Math.min(
      squaredDistanceToSegment(a, c, d),
      squaredDistanceToSegment(b, c, d),
      squaredDistanceToSegment(c, a, b),
      squaredDistanceToSegment(d, a, b),
    ),
  );
  // The tolerance keeps rounding noise from making two segments of one straight line cross.
  const crossing = side(a, b, c) * side(a, b, d) < -1e-24 && side(c, d, a) * side(c, d, b) < -1e-24;
  return crossing ? -nearest : nearest;
}

/** How far a segment stays from a box along x or along y: never more than their distance. */
function axisSeparation(a: Point, b: Point, { x, y }: Box): number {
  return Math.max(
    x.min - Math.max(a.x, b.x),
    Math.min(a.x, b.x) - x.max,
    y.min - Math.max(a.y, b.y),
    Math.min(a.y, b.y) - y.max,
  );
}

/** The distance from a segment to a box; if they overlap, minus the depth along the best separating axis. */
function boxGap(a: Point, b: Point, box: Box): number {
  const { x, y } = box;
  const corners = [
    { x: x.min, y: y.min },
    { x: x.min, y: y.max },
    { x: x.max, y: y.min },
    { x: x.max, y: y.max },
  ];
  const length = Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);
  let leftmost = -Infinity;
  let rightmost = Infinity;
  let nearest = Infinity;
  for (const corner of corners) {
    const offset = side(a, b, corner) / length;
    leftmost = Math.max(leftmost, offset);
    rightmost = Math.min(rightmost, offset);
    nearest = Math.min(nearest, squaredDistanceToSegment(corner, a, b));
  }
  const separation = Math.max(axisSeparation(a, b, box), rightmost, -leftmost);
  if (separation <= 0) return separation;
  const toBox = (end: Point): number =>
    (end.x - clamp(end.x, x.min, x.max)) ** 2 + (end.y - clamp(end.y, y.min, y.max)) ** 2;
  return Math.sqrt(Math.min(nearest, toBox(a), toBox(b)));
}
