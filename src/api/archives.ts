import * as z from 'zod';
import { ELITE_MARGIN } from '../../hal/model/collisions.ts';

export const MAX_GRID_SIZE = 1000;

/** Every constant of MAP-Elites. With the geometry, they decide an archive to the bit. */
export const archiveSettingsSchema = z.strictObject({
  evaluations: z.int().min(1).max(1e10).default(20_000_000).describe('How many controllers to try'),
  seed: z.int().min(0).default(0).describe('The same seed gives the same archive'),
  allowCollisions: z.boolean().default(false).describe('Keep elites that hit themselves or a keep-out'),
  margin: z.number().min(0).max(1).default(ELITE_MARGIN).describe("Metres of clearance to keep beyond the guard's"),
  gridSize: z.int().min(2).max(MAX_GRID_SIZE).default(200).describe('Cells along each axis'),
  gridExtent: z
    .number()
    .positive()
    .max(1000)
    .optional()
    .describe("Metres from the base to the grid's edge; unless given, 0.7 for each 0.62 of arm"),
  randomStarts: z.int().min(1).max(1e10).default(400).describe('Random controllers before the first child'),
  mutationRate: z.number().min(0.001).max(1).default(0.125).describe('The probability that a gene mutates'),
  mutationEta: z.number().min(0).max(1000).default(10).describe('η of the polynomial mutation; higher is gentler'),
});

export const archiveInfoSchema = z.object({
  cells: z.int().describe('The number of elites'),
  meanPerformance: z.number().describe('Performance is minus the variance of the genes'),
  bestPerformance: z.number(),
  joints: z.int(),
  armLength: z.number().describe('Metres'),
  gridSize: z.int().describe('Cells along each axis'),
  gridExtent: z.number().describe("Metres from the base to the grid's edge"),
  settings: archiveSettingsSchema.optional().describe('What it was built with; absent if it came from a file'),
});

export const archiveIdSchema = z
  .string()
  .regex(/^[0-9a-f]{24}$/)
  .describe("A hash of the archive's content");

export const storedArchiveSchema = z.object({ id: archiveIdSchema, ...archiveInfoSchema.shape });

export type ArchiveSettings = z.output<typeof archiveSettingsSchema>;
export type ArchiveSettingsInput = z.input<typeof archiveSettingsSchema>;
export type ArchiveInfo = z.infer<typeof archiveInfoSchema>;
export type StoredArchive = z.infer<typeof storedArchiveSchema>;
