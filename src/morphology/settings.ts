import * as z from 'zod';
import { DEFAULT_BOUND, ENCODINGS } from './genome.ts';
import { LIMITS } from './robot.ts';

const share = z.number().min(0).max(1);

export const encodingSettings = z.strictObject({
  encoding: z
    .enum(ENCODINGS)
    .default('cursor')
    .describe(`how floats become blocks: ${ENCODINGS.join(' or ')}`),
  bound: z.int().min(1).max(LIMITS.blocks).default(DEFAULT_BOUND).describe("side of the coordinate encoding's square"),
});

/** The GA's parameters. Those that Desnoyer's report has default to its values. */
const evolutionSettings = encodingSettings.extend({
  seed: z.int().default(1).describe('the same seed gives the same run'),
  maxGenome: z.int().min(1).max(LIMITS.genome).default(20).describe('floats in the longest genome'),
  population: z.int().min(1).max(50_000).default(400).describe('genomes in each generation'),
  generations: z.int().min(1).max(100_000).default(50).describe('generations, counting the first, random one'),
  elite: share.default(0.06).describe('share of the fittest that is copied unchanged'),
  replaceRate: share.default(0.001).describe('chance that a float is replaced'),
  removeRate: share.default(0.0005).describe('chance that a float is removed'),
  appendRate: share.default(0.06).describe('chance that a genome gains a float'),
  // Evolution crowds against any limit, so this one sets how long a run of long genomes takes.
  maxStates: z.int().min(1).max(LIMITS.states).default(10_000).describe('a robot with more states scores 0'),
  top: z.int().min(1).max(100).default(5).describe('how many of the best distinct robots to keep'),
});

export const evolveOptions = evolutionSettings.extend({
  workers: z.int().min(1).max(64).optional().describe('threads that score (default: as many as pay off)'),
});

export type EvolutionSettings = z.output<typeof evolutionSettings>;
