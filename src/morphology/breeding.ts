import { bisectRight, cumsum } from 'd3-array';
import type { Random } from '../../base/random.ts';
import type { Genome } from './genome.ts';
import type { EvolutionSettings } from './settings.ts';

type MutationRates = Pick<EvolutionSettings, 'replaceRate' | 'removeRate' | 'appendRate'>;

export function randomGenome(length: number, random: Random): Genome {
  return Array.from({ length }, () => random.uniform());
}

/** Draws indices in proportion to fitness, or uniformly if all score 0. */
export function roulette(fitnesses: readonly number[], random: Random): () => number {
  const edges = cumsum(fitnesses);
  const total = edges[edges.length - 1];
  return () => (total > 0 ? bisectRight(edges, random.uniform(0, total)) : random.below(edges.length));
}

/** Replaces a stretch of the mother with a stretch of the father. Each has its own cut points, so lengths drift. */
export function crossOver(mother: Genome, father: Genome, random: Random): Genome {
  const cutPoints = ({ length }: Genome): number[] =>
    [random.below(length + 1), random.below(length + 1)].sort((a, b) => a - b);
  const [start, end] = cutPoints(mother);
  return mother.slice(0, start).concat(father.slice(...cutPoints(father)), mother.slice(end));
}

export function mutate(genome: Genome, { replaceRate, removeRate, appendRate }: MutationRates, random: Random): Genome {
  const mutant: number[] = [];
  for (const gene of genome) {
    if (random.uniform() < removeRate) continue;
    mutant.push(random.uniform() < replaceRate ? random.uniform() : gene);
  }
  if (random.uniform() < appendRate) mutant.push(random.uniform());
  return mutant;
}
