import * as z from 'zod';
import { controllerSchema, geometrySchema, pointSchema } from './arm.ts';
import { RUN_DEFAULTS, STRATEGY_NAMES } from './run-basics.ts';
import { RUN_STATUSES, runOptionsSchema } from './runs.ts';

export const MAX_CAMPAIGN_RUNS = 100_000;
export const MAX_SEEDS = 1000;

export const CAMPAIGN_STATUSES = ['running', 'finished', 'cancelled', 'faulted', 'interrupted'] as const;

const { settings, tolerance, maxTrials, label } = runOptionsSchema.shape;

/** What a user chooses about a campaign, with the defaults. It makes one run of every combination. */
export const campaignOptionsSchema = z.strictObject({
  damages: z
    .array(z.string().max(2000))
    .min(1)
    .max(MAX_CAMPAIGN_RUNS)
    .default(['paper'])
    .describe('`paper` stands for the 14 of the paper'),
  targets: z.array(pointSchema).min(1).max(MAX_CAMPAIGN_RUNS).optional().describe("By default the straight arm's tip"),
  strategies: z.array(z.enum(STRATEGY_NAMES)).min(1).max(STRATEGY_NAMES.length).default([RUN_DEFAULTS.strategy]),
  seeds: z.int().min(1).max(MAX_SEEDS).default(1).describe('How many replicates'),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32)
    .default(0)
    .describe("The first replicate's seed; the others count on from it"),
  archive: z.string().max(100).optional().describe("An archive's id. Without one, each seed builds its own."),
  evaluations: z.int().min(1000).max(1e9).optional().describe('For the archives that it builds'),
  maxDrift: z
    .number()
    .positive()
    .max(1)
    .default(0.01)
    .describe('On hardware: metres that the reference pose may drift'),
  settings,
  tolerance,
  maxTrials,
  label,
});

const estimateSchema = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .describe('With its 95% confidence interval');

/** A run that fails counts as `maxTrials + 1` trials, so that giving up early earns nothing. */
const statisticsSchema = z.object({
  strategy: z.string(),
  damage: z.string().optional().describe('Absent in the row for all damages together'),
  runs: z.int(),
  lost: z
    .int()
    .describe('Further runs that ended without a verdict, as when the marker was hidden; they count nowhere else'),
  successRate: estimateSchema,
  meanTrials: estimateSchema,
  medianTrials: estimateSchema,
  p90Trials: estimateSchema,
  meanDistance: z.number().nullable().describe("Of each run's closest trial, as measured"),
  meanTrueDistance: z.number().nullable().describe('Of the same trials, where a simulated arm really was'),
});

export const campaignRowSchema = z.object({
  run: z.string(),
  strategy: z.string(),
  damage: z.string(),
  target: pointSchema,
  seed: z.int(),
  status: z.enum(RUN_STATUSES),
  trials: z.int(),
  refusals: z.int(),
  distance: z.number().nullable().describe('Of the closest trial, as measured'),
  trueDistance: z.number().nullable(),
  belief: z.string().optional(),
});

export const campaignSchema = z.object({
  id: z.string(),
  status: z.enum(CAMPAIGN_STATUSES),
  reason: z.string().optional().describe('Why it stopped, or what it is waiting for'),
  ...campaignOptionsSchema.shape,
  targets: z.array(pointSchema),
  rig: z.string(),
  geometry: geometrySchema,
  total: z.int().describe('Runs in all'),
  done: z.int(),
  reference: z
    .object({ controller: controllerSchema, position: pointSchema })
    .optional()
    .describe('On hardware: the pose that is checked between runs, and where it first put the tip'),
  createdAt: z.string(),
  endedAt: z.string().optional(),
});

export const campaignSummarySchema = campaignSchema.omit({
  geometry: true,
  damages: true,
  targets: true,
  settings: true,
});

export const campaignResultSchema = campaignSchema.extend({
  byStrategy: z.array(statisticsSchema),
  byDamage: z.array(statisticsSchema).describe('For each damage and strategy'),
});

export type CampaignOptionsInput = z.input<typeof campaignOptionsSchema>;
export type Campaign = z.infer<typeof campaignSchema>;
export type CampaignSummary = z.infer<typeof campaignSummarySchema>;
export type CampaignRow = z.infer<typeof campaignRowSchema>;
export type CampaignResult = z.infer<typeof campaignResultSchema>;
export type CampaignStatistics = z.infer<typeof statisticsSchema>;
export type Estimate = z.infer<typeof estimateSchema>;
