import { z } from 'zod';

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
});

export type StrategySettings = z.output<typeof strategySettingsSchema>;
export type StrategySettingsInput = z.input<typeof strategySettingsSchema>;
