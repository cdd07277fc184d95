import * as z from 'zod';
import { boxSchema, controllerSchema, geometrySchema, pointSchema } from './arm.ts';
import { beliefSchema } from './belief.ts';
import { RUN_DEFAULTS, STRATEGY_NAMES } from './run-basics.ts';
import { strategySettingsSchema } from './strategies.ts';

export { canResume, isOpen } from './run-basics.ts';

export const MAX_TRIALS = 1000;

export const RUN_STATUSES = [
  'running',
  'paused',
  'recovered',
  'exhausted',
  'unreachable',
  'cancelled',
  'faulted',
  'interrupted',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** What a user chooses about a run, with the defaults. */
export const runOptionsSchema = z.strictObject({
  target: pointSchema,
  strategy: z.enum([...STRATEGY_NAMES, 'external']).default(RUN_DEFAULTS.strategy),
  settings: strategySettingsSchema.prefault({}),
  tolerance: z.number().positive().max(1, 'a tolerance is in metres, and at most 1').default(RUN_DEFAULTS.tolerance),
  maxTrials: z.int().min(1).max(MAX_TRIALS).default(RUN_DEFAULTS.maxTrials),
  seed: z.int().min(0).default(0),
  mode: z.enum(['auto', 'step']).default('auto').describe('`step` waits for each trial to be asked for'),
  label: z.string().max(200).optional(),
  continueFrom: z
    .string()
    .max(100)
    .optional()
    .describe('An earlier run on the same arm, whose observations carry over'),
});

export const trialSchema = z.object({
  id: z.string(),
  number: z.int().describe('From 1 within its run'),
  controller: controllerSchema,
  position: pointSchema.nullable(),
  distance: z.number().nullable().describe('To the target, in metres'),
  missing: z.string().optional().describe('Why there is no measurement'),
  unfinished: z.boolean().optional().describe('The move is under way, or was cut short; no strategy is told of it'),
  spread: z.number().optional().describe("The samples' scatter, in metres"),
  damage: z.string().describe('What was injected at the time'),
  sentDegrees: z
    .array(z.number())
    .optional()
    .describe('The joint angles really sent; absent if the move was cut short'),
  jams: z.array(z.object({ joint: z.int(), degrees: z.number() })).optional(),
  truth: z
    .object({ position: pointSchema, jointDegrees: z.array(z.number()) })
    .optional()
    .describe('Where a simulated arm really was'),
  belief: beliefSchema.optional().describe('What the strategy believed after this trial'),
  startedAt: z.string(),
  endedAt: z.string().optional(),
});

export const refusalSchema = z.object({
  afterTrial: z.int().describe('How many trials came before it'),
  controller: controllerSchema,
  reason: z.string(),
  damage: z.string(),
  at: z.string(),
});

export const runSchema = z.object({
  id: z.string(),
  status: z.enum(RUN_STATUSES),
  reason: z.string().optional().describe('Why it paused or ended'),
  ...runOptionsSchema.shape,
  rig: z.string(),
  geometry: geometrySchema,
  visible: boxSchema.optional(),
  archive: z.string().describe("The archive's id, a hash of its content"),
  damage: z.string().describe('What was injected when it began'),
  inherited: z.int().optional().describe('How many observations it took over through `continueFrom`'),
  campaign: z.string().optional(),
  createdAt: z.string(),
  endedAt: z.string().optional(),
  belief: beliefSchema.optional(),
  closest: trialSchema.pick({ number: true, controller: true, position: true, distance: true }).optional(),
  trials: z.array(trialSchema),
  refusals: z.array(refusalSchema),
});

export const runSummarySchema = runSchema
  .omit({ geometry: true, visible: true, settings: true, trials: true, refusals: true })
  .extend({ trialCount: z.int(), refusalCount: z.int() });

/** A trial that belongs to no run carries what a run would have said about it. */
export const manualTrialSchema = trialSchema.extend({
  rig: z.string(),
  geometry: geometrySchema,
  target: pointSchema.optional(),
  archive: z.string().optional(),
});

export type ManualTrial = z.infer<typeof manualTrialSchema>;
export type RunOptions = z.output<typeof runOptionsSchema>;
export type RunOptionsInput = z.input<typeof runOptionsSchema>;
export type Trial = z.infer<typeof trialSchema>;
export type Refusal = z.infer<typeof refusalSchema>;
export type Run = z.infer<typeof runSchema>;
export type RunSummary = z.infer<typeof runSummarySchema>;
