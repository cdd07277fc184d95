import * as z from 'zod';
import { archiveIdSchema } from './archives.ts';
import { controllerSchema, pointSchema } from './arm.ts';
import { damageTextSchema } from './rig.ts';
import { RUN_STATUSES, runOptionsSchema, trialSchema } from './runs.ts';

const archive = archiveIdSchema.optional().describe("An archive's id; by default the rig's own");

export const trialRequestSchema = z
  .strictObject({
    controller: controllerSchema.optional(),
    target: pointSchema.optional().describe("Without a controller, the archive's for this point is tried"),
    archive,
  })
  .refine(({ controller, target }) => controller || target, 'expected a controller or a target')
  .meta({ examples: [{ target: { x: 0, y: 0.62 } }] });

export const runRequestSchema = runOptionsSchema
  .extend({ archive })
  .meta({ examples: [{ target: { x: 0, y: 0.62 } }] });

export const stepRequestSchema = z.strictObject({
  controller: controllerSchema.optional().describe('For an `external` run, and no other'),
});

export const resumeRequestSchema = z.strictObject({
  damage: damageTextSchema.optional().describe('To go on with, in place of what the run last had'),
});

export const stepSchema = trialSchema.extend({
  run: z.string(),
  runStatus: z.enum(RUN_STATUSES).describe('After this trial'),
});

export type TrialRequest = z.output<typeof trialRequestSchema>;
export type RunRequest = z.output<typeof runRequestSchema>;
export type Step = z.infer<typeof stepSchema>;
