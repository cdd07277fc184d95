import * as z from 'zod';
import { streamSettings, unitsSchema } from '../settings.ts';

export const pushTrackerSchema = z.strictObject({
  driver: z.literal('push').describe("Positions that the lab's own software posts to the service"),
  units: unitsSchema,
  ...streamSettings(20),
});

export type PushTrackerSettings = z.output<typeof pushTrackerSchema>;

const coordinate = z.number().min(-1e9).max(1e9);

export const pushedPositionSchema = z
  .strictObject({
    x: coordinate.nullable().describe("In the tracker's units; null while the marker is hidden"),
    y: coordinate.nullable(),
    ageMs: z.number().min(0).describe('How long before this call the marker was seen'),
    ahead: z
      .strictObject({ x: coordinate, y: coordinate })
      .optional()
      .describe('A second point on the marker, further along the last link; lets the marker sit off the tip'),
  })
  .refine(({ x, y }) => (x === null) === (y === null), 'expected x and y to be both numbers or both null');

export type PushedPosition = z.output<typeof pushedPositionSchema>;
