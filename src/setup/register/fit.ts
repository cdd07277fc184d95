import { least, sum } from 'd3-array';
import { degrees, distance, type Point, radians } from '../../../base/plane.ts';
import type { Angles, Geometry } from '../../../hal/model/geometry.ts';
import { tipPosition } from '../../../hal/model/kinematics.ts';
import { headingOf, offsetFrom, type TagOffset, type Transform, transformPoint } from '../../../hal/trackers/frame.ts';
import type { Sample } from '../../../hal/trackers/tracker.ts';
import { leastSquares } from './least-squares.ts';

export interface SeenPose {
  command: Angles;
  sample: Sample;
}

/** How far a joint is from what the rig believes: it really stands at `offset + gain·command`. */
export interface JointError {
  offset: number;
  gain: number;
}

export interface Fit {
  transform: Transform;
  joints: JointError[];
  /** From the tip, in the last link's axes. */
  marker: TagOffset;
  /** Radians from the last link to the tag's arrow: a whole number of quarter turns. */
  tagTurn: number;
}

/** Each view adds parameters to the one before: 4 for shift, rotation and scale, 4 for perspective, 4 for a lens. */
const VIEWS = [4, 8, 12];
/** A radian of error in the tag's heading counts as this many metres: about the tag's own radius. */
const HEADING_WEIGHT = 0.03;
/** Pulls each parameter toward its start, too gently to matter except where the data say nothing. */
const RIDGE = 1e-4;

export function realAngles(joints: readonly JointError[], command: Angles): number[] {
  return joints.map(({ offset, gain }, joint) => offset + gain * command[joint]);
}

/**
 * Fits the tracker's frame, the marker's offset and the joints together, taking the simplest view that the data support.
 *
 * Three things cannot be told from the data, and are held. A turned base looks like a turned tracker, so joint 0 keeps
 * its zero. An arm with every joint reversed looks like a mirrored tracker, so gains start at +1. A marker beside the
 * tip looks like an error in the last joint's zero, so a tag's arrow is taken to be square to the last link, and a
 * marker with no arrow to lie on the link's centre line.
 */
export async function fitRig(geometry: Geometry, seen: readonly SeenPose[]): Promise<Fit> {
  const start = least(
    [false, true].map((mirror) => alignment(geometry, seen, mirror)),
    ({ misfit }) => misfit,
  ) as Alignment;
  const hasArrow = seen.every(({ sample }) => sample.ahead);
  const tagTurn = hasArrow ? quarterTurns(seen, start) : 0;
  const count = geometry.links.length;

  // Each parameter is a change from the start, and about unit size at most, whatever the tracker's units.
  const unpack = (parameters: number[]): Fit => ({
    joints: geometry.links.map((_, joint) => ({
      offset: joint === 0 ? 0 : wrapped(parameters[joint]),
      gain: 1 + parameters[count + joint],
    })),
    marker: { ahead: parameters[2 * count], right: hasArrow ? parameters[2 * count + 1] : 0 },
    transform: adjusted(start, parameters.slice(2 * count + 2)),
    tagTurn,
  });
  const residualsOf = (parameters: number[]): number[] => {
    const fit = unpack(parameters);
    const residuals = parameters.map((value) => RIDGE * value);
    const points = seen.map(({ sample }) => transformPoint(fit.transform, sample));
    // Otherwise a frame that shrinks everything to a point, with joints that never turn, would fit perfectly.
    const weight = (start.transform.scale * start.radius) / radiusOf(points);
    for (const [index, { command, sample }] of seen.entries()) {
      const angles = realAngles(fit.joints, command);
      const heading = sum(angles);
      const expected = offsetFrom(tipPosition(geometry, angles), heading, fit.marker);
      residuals.push(weight * (points[index].x - expected.x), weight * (points[index].y - expected.y));
      if (hasArrow) residuals.push(HEADING_WEIGHT * wrapped(arrowOf(fit.transform, sample) - tagTurn - heading));
    }
    return residuals;
  };

  const observations = seen.length * (hasArrow ? 3 : 2);
  let previous: number[] = [];
  let best: { parameters: number[]; score: number } | undefined;
  for (const size of VIEWS) {
    const extended = Array.from({ length: 2 * count + 2 + size }, (_, index) => previous[index] ?? 0);
    const { parameters, cost } = await leastSquares(residualsOf, extended);
    // Schwarz's criterion, n·ln(cost) + k·ln(n), with its penalty doubled: a needless term extrapolates badly.
    const score = observations * Math.log(cost) + 2 * size * Math.log(observations);
    if (!best || score < best.score) best = { parameters, score };
    previous = parameters;
  }
  return unpack(best?.parameters ?? previous);
}

interface Alignment {
  transform: Transform;
  /** The samples' centre and their RMS distance from it. */
  centre: Point;
  radius: number;
  misfit: number;
}

/** The shift, rotation and scale that best take the samples to the commanded tips (Procrustes' problem). */
function alignment(geometry: Geometry, seen: readonly SeenPose[], mirror: boolean): Alignment {
  const samples = seen.map(({ sample }) => sample);
  const tips = seen.map(({ command }) => tipPosition(geometry, command));
  const [centre, tipCentre] = [centreOf(samples), centreOf(tips)];
  const radius = radiusOf(samples);
  const sign = mirror ? -1 : 1;
  let [along, across] = [0, 0];
  for (const [index, sample] of samples.entries()) {
    const [x, y] = [sample.x - centre.x, sign * (sample.y - centre.y)];
    const [tipX, tipY] = [tips[index].x - tipCentre.x, tips[index].y - tipCentre.y];
    along += x * tipX + y * tipY;
    across += y * tipX - x * tipY;
  }
  const rotation = Math.atan2(across, along);
  const scale = radiusOf(tips) / radius;
  const toBase = offsetFrom({ x: 0, y: 0 }, -rotation, { ahead: -tipCentre.y / scale, right: -tipCentre.x / scale });
  const origin = { x: centre.x + toBase.x, y: centre.y + sign * toBase.y };
  const transform = { origin, mirror, rotation: degrees(rotation), scale };
  const misfit = sum(seen, ({ sample }, index) => distance(transformPoint(transform, sample), tips[index]) ** 2);
  return { transform, centre, radius, misfit };
}

function adjusted({ transform, centre, radius }: Alignment, view: number[]): Transform {
  const [originX, originY, turn, growth, tiltX, tiltY, stretch, shear, centreX, centreY, k1, k2] = view;
  const { origin, mirror, rotation, scale } = transform;
  return {
    ...(k1 !== undefined && {
      lens: {
        centre: { x: centre.x + radius * centreX, y: centre.y + radius * centreY },
        k1: k1 / radius ** 2,
        k2: k2 / radius ** 4,
      },
    }),
    origin: { x: origin.x + radius * originX, y: origin.y + radius * originY },
    mirror,
    ...(tiltX !== undefined && { perspective: { tilt: { x: tiltX / radius, y: tiltY / radius }, stretch, shear } }),
    rotation: degrees(wrapped(radians(rotation) + turn)),
    scale: scale * Math.exp(growth),
  };
}

function arrowOf(transform: Transform, sample: Sample): number {
  return headingOf(transformPoint(transform, sample), transformPoint(transform, sample.ahead ?? sample));
}

/** A tag may be stuck on with any of its edges forward. */
function quarterTurns(seen: readonly SeenPose[], { transform }: Alignment): number {
  const turns = seen.map(({ command, sample }) => arrowOf(transform, sample) - sum(command));
  const typical = Math.atan2(sum(turns, Math.sin), sum(turns, Math.cos));
  return (Math.PI / 2) * Math.round(typical / (Math.PI / 2));
}

function centreOf(points: readonly Point[]): Point {
  return { x: sum(points, ({ x }) => x) / points.length, y: sum(points, ({ y }) => y) / points.length };
}

function radiusOf(points: readonly Point[]): number {
  const centre = centreOf(points);
  return Math.sqrt(sum(points, (point) => distance(point, centre) ** 2) / points.length);
}

/** The same direction, within half a turn of 0. */
function wrapped(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}
