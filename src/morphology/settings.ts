import { z } from 'zod';
import { DEFAULT_BOUND, ENCODINGS } from './genome.ts';
import { LIMITS } from './robot.ts';

const share = z.number().min(0).max(1);

/** The GA's parameters. The defaults are those of Desnoyer's report. */
export const evolutionSettings = z.strictObject({
  seed: z.int().default(1),
  encoding: z.enum(ENCODINGS).default('cursor'),
  bound: z.int().min(1).max(LIMITS.blocks).default(DEFAULT_BOUND),
  maxGenome: z.int().min(1).max(LIMITS.genome).default(20),
  population: z.int().min(1).max(100_000).default(400),
  generations: z.int().min(1).max(100_000).default(50),
  elite: share.default(0.06),
  replaceRate: share.default(0.001),
  removeRate: share.default(0.0005),
  appendRate: share.default(0.06),
  maxStates: z.int().min(1).max(LIMITS.states).default(LIMITS.states),
  /** How many of the best distinct robots to keep. */
  top: z.int().min(1).max(1000).default(5),
});

export type EvolutionSettings = z.output<typeof evolutionSettings>;
