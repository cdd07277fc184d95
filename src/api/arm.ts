import * as z from 'zod';
import { MAX_JOINTS } from '../../hal/model/geometry.ts';

export const pointSchema = z.strictObject({ x: z.number(), y: z.number() }).describe('Metres from the base');

export const controllerSchema = z
  .array(z.number().min(0).max(1))
  .min(1)
  .max(MAX_JOINTS)
  .describe('One gene in [0, 1] for each joint; gene g commands the angle 180°·(g − 0.5)');

const rangeSchema = z.object({ min: z.number(), max: z.number() });
export const boxSchema = z.object({ x: rangeSchema, y: rangeSchema });

export const geometrySchema = z.object({
  links: z.array(z.number()).describe('Lengths in metres'),
  linkWidth: z.number(),
  stops: z.array(rangeSchema).describe('Radians'),
  keepOuts: z.array(boxSchema),
});
