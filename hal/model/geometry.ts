import { radians } from '../../base/plane.ts';

/** One angle for each joint, in radians, from the base outwards. */
export type Angles = readonly number[];

export interface Range {
  min: number;
  max: number;
}

/** An axis-aligned region, in metres. */
export interface Box {
  x: Range;
  y: Range;
}

export interface Geometry {
  /** Link lengths in metres; link `i` follows joint `i`. */
  links: number[];
  linkWidth: number;
  /** The angles that each joint may take, in radians. */
  stops: Range[];
  /** Where no link may go, such as a wall or the arm's stand. */
  keepOuts: Box[];
}

export const MAX_JOINTS = 32;

/** An arm of equal links. The default stops leave room for a 45° offset on a joint that is commanded to 90°. */
export function uniformGeometry(joints = 8, length = 0.62, stop = radians(140)): Geometry {
  return {
    links: Array.from({ length: joints }, () => length / joints),
    linkWidth: 0.035,
    stops: Array.from({ length: joints }, () => ({ min: -stop, max: stop })),
    keepOuts: [],
  };
}

/** The notebook's arm. */
export const DEFAULT_GEOMETRY: Geometry = uniformGeometry();

export function armLength(geometry: Geometry): number {
  return geometry.links.reduce((total, link) => total + link, 0);
}
