import { hasCode } from '../../base/errors.ts';
import { decodeGenome, type EncodingOptions, type Genome } from './genome.ts';
import { type Score, scoreRobot } from './score.ts';

export type BatchOptions = EncodingOptions & { maxStates: number };

/** Scores each genome, or gives null for one whose robot is past a limit. */
export function scoreBatch(genomes: readonly Genome[], options: BatchOptions): (Score | null)[] {
  return genomes.map((genome) => {
    try {
      return scoreRobot(decodeGenome(genome, options), options.maxStates);
    } catch (error) {
      if (hasCode(error, 'too-large')) return null;
      throw error;
    }
  });
}
