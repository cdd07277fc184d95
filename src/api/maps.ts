import * as z from 'zod';
import { pointSchema } from './arm.ts';
import { runOptionsSchema } from './runs.ts';

export const FIGURE_FORMATS = ['svg', 'png'] as const;
export type FigureFormat = (typeof FIGURE_FORMATS)[number];

const mapLayerSchema = z
  .object({
    image: z.string().describe('A PNG data URL of the grid, +y at the top'),
    extent: z.number().describe('The image covers [−extent, extent]², in metres'),
    label: z.string().describe('What the colours show'),
    bar: z.string().describe('The colours from `best` down to `worst`, as a PNG data URL'),
    scale: z.enum(['linear', 'log']),
    best: z.number(),
    worst: z.number(),
  })
  .describe('One value for each elite of an archive, drawn where the elite puts the intact tip');

export const mapSchema = z.object({
  layer: mapLayerSchema.optional().describe('Absent if a run has no archive'),
  next: pointSchema.optional().describe("Where a strategy's next choice would put the intact tip"),
});

/** With a damage, an archive's figure is the ground truth; with only a target, the prior; else the performance. */
export const archiveViewSchema = z.strictObject({
  target: pointSchema.optional(),
  tolerance: runOptionsSchema.shape.tolerance,
  damage: z.string().max(2000).optional(),
});

export type ArchiveView = z.infer<typeof archiveViewSchema>;
export type MapLayer = z.infer<typeof mapLayerSchema>;
export type MapData = z.infer<typeof mapSchema>;
