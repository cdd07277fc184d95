import * as z from 'zod';

export const STRATEGY_NAMES = ['mboa-position', 'mboa', 'mboa-ucb', 'visual-servo', 'random'] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];
export const DEFAULT_STRATEGY: StrategyName = 'mboa-position';

/** The constants of all strategies; each strategy reads those that concern it. */
export const strategySettingsSchema = z.strictObject({
  kappa: z.number().min(0).max(1000).default(0.3).describe('mboa: the weight of uncertainty, κ'),
  rho: z.number().min(1e-6).max(1000).default(0.1).describe("mboa: the kernel's length scale ρ, in metres"),
  noiseVariance: z.number().min(1e-9).max(1000).default(0.03).describe('mboa: the variance of a score'),
  damping: z.number().min(1e-6).max(1000).default(0.1).describe('visual-servo: the damping λ, in metres'),
  maxStep: z.number().min(0.01).max(1000).default(57.3).describe('visual-servo: the longest step, in degrees'),
  archiveOnly: z.boolean().default(false).describe('mboa-position: try elites only'),
  expectedNoise: z
    .number()
    .min(1e-5)
    .max(0.1)
    .default(0.002)
    .describe("mboa-position: the tracker's usual noise, in metres"),
  expectedBias: z
    .number()
    .min(0.01)
    .max(30)
    .default(1)
    .describe('mboa-position: the usual error of a sound joint, in degrees'),
  wildRate: z.number().min(1e-9).max(0.5).default(0.03).describe('mboa-position: the chance that a reading is wild'),
  changeRate: z
    .number()
    .min(1e-9)
    .max(0.5)
    .default(0.01)
    .describe('mboa-position: the chance that the damage changes between two trials'),
  smoothness: z
    .number()
    .min(0)
    .max(100)
    .default(0.02)
    .describe('mboa-position: the weight of a smooth pose against the chance of a hit'),
  effort: z
    .number()
    .min(0.1)
    .max(20)
    .default(1)
    .describe('mboa-position: multiplies the hypotheses and sample arms of a step, and its time'),
});

export type StrategySettings = z.output<typeof strategySettingsSchema>;
export type StrategySettingsInput = z.input<typeof strategySettingsSchema>;
