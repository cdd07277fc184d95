import * as z from 'zod';
import { archiveIdSchema, archiveSettingsSchema } from './archives.ts';

export const MAX_JOB_EVALUATIONS = 1e9;

export const archiveRequestSchema = archiveSettingsSchema.extend({
  evaluations: z.int().min(1).max(MAX_JOB_EVALUATIONS).default(20_000_000).describe('How many controllers to try'),
});

/** The building of an archive. */
export const jobSchema = z.object({
  id: z.string(),
  status: z.enum(['running', 'finished', 'failed', 'cancelled']),
  reason: z.string().optional().describe('Why it failed'),
  done: z.int().describe('Evaluations so far'),
  total: z.int(),
  settings: archiveSettingsSchema,
  archive: archiveIdSchema.optional().describe("The archive's id, once it is finished"),
});

export type Job = z.infer<typeof jobSchema>;
