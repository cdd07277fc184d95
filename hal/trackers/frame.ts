import * as z from 'zod';
import { LimberError } from '../../base/errors.ts';
import { type Point, radians } from '../../base/plane.ts';
import type { Sample } from './tracker.ts';

export const pointSchema = z.strictObject({ x: z.number(), y: z.number() });
const range = z
  .strictObject({ min: z.number(), max: z.number() })
  .refine(({ min, max }) => min < max, 'expected min below max');
export const boxSchema = z.strictObject({ x: range, y: range });

/** Where a marker's centre is, in metres from the tip, as seen from above. */
export const tagOffsetSchema = z.strictObject({
  ahead: z.number().default(0).describe("Metres beyond the tip, along the tag's arrow"),
  right: z.number().default(0).describe("Metres to the right of the tag's arrow"),
});

/** The keys are in the order in which they act on a sample. */
const transformSchema = z.strictObject({
  lens: z
    .strictObject({ centre: pointSchema, k1: z.number(), k2: z.number() })
    .optional()
    .describe('Undoes radial distortion: a point at r from the centre moves to r·(1 + k1·r² + k2·r⁴)'),
  origin: pointSchema.default({ x: 0, y: 0 }).describe("Where the tracker would report the arm's base"),
  mirror: z.boolean().default(false).describe("Whether to reverse the tracker's y axis, as for an image's rows"),
  perspective: z
    .strictObject({ tilt: pointSchema, stretch: z.number(), shear: z.number() })
    .optional()
    .describe('Undoes a tilted view: p is divided by 1 + tilt·p, then x grows by stretch·x + shear·y'),
  rotation: z.number().default(0).describe("Degrees from the arm's +y toward its +x at which the tracker's +y points"),
  scale: z.number().positive().default(1).describe("Metres for each of the tracker's units"),
  tag: tagOffsetSchema.optional().describe("The tag's offset from the tip, for trackers that see which way it faces"),
  visible: boxSchema
    .optional()
    .describe("Where the tracker can see the tip, in the arm's metres; everywhere if absent"),
  error: z.number().nonnegative().optional().describe('The RMS error, in metres, that `limber register` measured'),
});

export const frameSchema = z
  .union([z.literal('arm'), transformSchema], { error: 'expected "arm", or keys such as origin, rotation and scale' })
  .describe("How the tracker's coordinates map to the arm's: `arm` if they are the same. `limber register` fits it.");

export type Frame = z.output<typeof frameSchema>;
export type Transform = z.output<typeof transformSchema>;
export type TagOffset = z.output<typeof tagOffsetSchema>;

/**
 * Where the tip is, given a sighting of its marker. The tag's offset turns with the last link, and no command says
 * where a damaged arm's last link points: so an offset cannot be taken off a sample without `ahead`.
 */
export function toArmFrame(frame: Frame, sample: Sample): Point {
  if (frame === 'arm') return { x: sample.x, y: sample.y };
  const centre = transformPoint(frame, sample);
  if (!frame.tag) return centre;
  if (!sample.ahead) {
    const remedy = 'Send `ahead` with each position, or put the marker on the tip and register again.';
    throw new LimberError(
      'not-calibrated',
      `The frame has a \`tag\` offset, but the tracker gave no heading. ${remedy}`,
    );
  }
  const { ahead, right } = frame.tag;
  return offsetFrom(centre, headingOf(centre, transformPoint(frame, sample.ahead)), { ahead: -ahead, right: -right });
}

/** A point of the arm's plane, from the tracker's coordinates to the arm's. */
export function transformPoint(transform: Transform, seen: Point): Point {
  const { lens, origin, mirror, perspective, rotation, scale } = transform;
  const straight = lens ? undistort(lens, seen) : seen;
  let x = straight.x - origin.x;
  let y = mirror ? origin.y - straight.y : straight.y - origin.y;
  if (perspective) {
    const depth = 1 + perspective.tilt.x * x + perspective.tilt.y * y;
    y /= depth;
    x = ((1 + perspective.stretch) * x) / depth + perspective.shear * y;
  }
  return offsetFrom({ x: 0, y: 0 }, radians(rotation), { ahead: scale * y, right: scale * x });
}

/** The point that lies at `offset` from someone who stands on `start` and faces `heading`. */
export function offsetFrom(start: Point, heading: number, { ahead, right }: TagOffset): Point {
  const sin = Math.sin(heading);
  const cos = Math.cos(heading);
  return { x: start.x + ahead * sin + right * cos, y: start.y + ahead * cos - right * sin };
}

/** The direction from one point to another, measured as the joints are: from +y toward +x. */
export function headingOf(from: Point, to: Point): number {
  return Math.atan2(to.x - from.x, to.y - from.y);
}

function undistort({ centre, k1, k2 }: NonNullable<Transform['lens']>, seen: Point): Point {
  const x = seen.x - centre.x;
  const y = seen.y - centre.y;
  const squared = x * x + y * y;
  const factor = 1 + squared * (k1 + k2 * squared);
  return { x: centre.x + factor * x, y: centre.y + factor * y };
}
