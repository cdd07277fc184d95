import { availableParallelism } from 'node:os';
import { sum } from 'd3-array';
import { Random } from '../../base/random.ts';
import { validate } from '../../base/validate.ts';
import { crossOver, mutate, randomGenome, roulette } from './breeding.ts';
import { decodeGenome, type Genome } from './genome.ts';
import { ScoringPool } from './pool.ts';
import { layoutName, type Robot } from './robot.ts';
import type { Score } from './score.ts';
import { type EvolutionSettings, evolveOptions } from './settings.ts';

export interface Individual extends Score {
  genome: Genome;
  /** The generation in which it was born. */
  generation: number;
}

export interface Generation {
  /** The first, random population is generation 1. */
  generation: number;
  best: number;
  mean: number;
  replicators: number;
  /** Newborn robots that were past a limit, and so scored 0. */
  tooLarge: number;
}

export interface Evolution {
  settings: EvolutionSettings;
  best: Individual;
  /** The best robots of the whole run, no two of which are images of one another. */
  top: Individual[];
  /** The generation of the first robot with fitness 1. */
  firstReplicator: number | null;
  tooLarge: number;
  generations: Generation[];
}

export interface EvolveOptions extends Partial<EvolutionSettings> {
  /** Threads that score; the result does not depend on it. By default, as many as pay off. */
  workers?: number;
  signal?: AbortSignal;
  onGeneration?(generation: Generation): void;
}

/** Up to this many floats, scoring a genome costs less than sending it to another thread. */
const SHORT_GENOME = 60;

const UNSCORED: Score = { blocks: 0, states: 0, reach: 0, fitness: 0 };

/** Fitter first and, among equals, the smaller robot; but any robot before an empty or unscored one. */
function byMerit(a: Individual, b: Individual): number {
  return b.fitness - a.fitness || Math.sign(b.blocks) - Math.sign(a.blocks) || a.blocks - b.blocks;
}

/** One that was past a limit counts as having no blocks. */
export function robotOf({ genome, blocks }: Individual, settings: EvolutionSettings): Robot {
  return blocks > 0 ? decodeGenome(genome, settings) : [];
}

function bestDistinct(candidates: readonly Individual[], settings: EvolutionSettings): Individual[] {
  const distinct = new Map<string, Individual>();
  for (const candidate of candidates.toSorted(byMerit)) {
    const name = layoutName(robotOf(candidate, settings));
    if (!distinct.has(name)) distinct.set(name, candidate);
    if (distinct.size === settings.top) break;
  }
  return [...distinct.values()];
}

function breed(parents: readonly Individual[], count: number, settings: EvolutionSettings, random: Random): Genome[] {
  const draw = roulette(
    parents.map(({ fitness }) => fitness),
    random,
  );
  return Array.from({ length: count }, () => {
    const child = crossOver(parents[draw()].genome, parents[draw()].genome, random);
    return mutate(child, settings, random).slice(0, settings.maxGenome);
  });
}

function summarise(generation: number, population: readonly Individual[], tooLarge: number): Generation {
  return {
    generation,
    best: population.reduce((best, { fitness }) => Math.max(best, fitness), 0),
    mean: sum(population, ({ fitness }) => fitness) / population.length,
    replicators: population.filter(({ fitness }) => fitness === 1).length,
    tooLarge,
  };
}

/** Runs the genetic algorithm. The result is a function of the settings alone. */
export async function evolveRobots({ signal, onGeneration, ...options }: EvolveOptions = {}): Promise<Evolution> {
  const { workers, ...settings } = validate(evolveOptions, options, 'evolution settings');
  const threads = workers ?? (settings.maxGenome > SHORT_GENOME ? Math.min(8, availableParallelism()) : 1);
  const random = new Random(settings.seed, 'morphology');
  const eliteCount = Math.round(settings.elite * settings.population);
  const generations: Generation[] = [];
  let population: Individual[] = [];
  let top: Individual[] = [];

  const pool = new ScoringPool(threads, settings, signal);
  try {
    for (let generation = 1; generation <= settings.generations; generation++) {
      const elite = population.toSorted((a, b) => b.fitness - a.fitness).slice(0, eliteCount);
      const genomes =
        generation === 1
          ? Array.from({ length: settings.population }, () =>
              randomGenome(1 + random.below(settings.maxGenome), random),
            )
          : breed(population, settings.population - elite.length, settings, random);
      const scores = await pool.score(genomes);
      const born = genomes.map((genome, index): Individual => ({ genome, ...(scores[index] ?? UNSCORED), generation }));
      population = [...elite, ...born];
      top = bestDistinct([...top, ...born], settings);
      generations.push(summarise(generation, population, scores.filter((score) => !score).length));
      onGeneration?.(generations[generation - 1]);
    }
  } finally {
    await pool.close();
  }
  const firstReplicator = generations.find(({ replicators }) => replicators > 0)?.generation ?? null;
  const tooLarge = sum(generations, (generation) => generation.tooLarge);
  return { settings, best: top[0], top, firstReplicator, tooLarge, generations };
}
