import { LimberError } from '../../base/errors.ts';
import { BLOCK_TYPES, type Block, connectedToFirst, DIRECTIONS, LIMITS, type Robot } from './robot.ts';

/** Floats in [0, 1]. Those left over at the end, too few for a block, are ignored. */
export type Genome = readonly number[];

export const ENCODINGS = ['cursor', 'coordinate'] as const;

export interface EncodingOptions {
  encoding?: (typeof ENCODINGS)[number];
  /** The side of the square in which the coordinate encoding places blocks. */
  bound?: number;
}

export const DEFAULT_BOUND = 10;

/** Which of `count` equal parts of [0, 1] holds the gene. */
function part(gene: number, count: number): number {
  return Math.min(count - 1, Math.floor(count * gene)) | 0;
}

/** Adds a block unless its cell is taken. */
function place(blocks: Block[], x: number, y: number, typeGene: number): void {
  // From the end, since a cursor mostly returns to where it has just been.
  for (let index = blocks.length - 1; index >= 0; index--) {
    if (blocks[index].x === x && blocks[index].y === y) return;
  }
  blocks.push({ x, y, type: BLOCK_TYPES[part(typeGene, 4)] });
}

function decodeCursor(genome: Genome): Robot {
  const blocks: Block[] = [];
  for (let index = 0, x = 0, y = 0; index + 1 < genome.length; index += 2) {
    const step = DIRECTIONS[part(genome[index], 4)];
    x += step.x;
    y += step.y;
    place(blocks, x, y, genome[index + 1]);
  }
  return blocks;
}

function decodeCoordinates(genome: Genome, bound: number): Robot {
  if (!Number.isInteger(bound) || bound < 1 || bound > LIMITS.blocks) {
    throw new LimberError('bad-input', `Expected a whole bound from 1 to ${LIMITS.blocks}, found ${bound}.`);
  }
  const blocks: Block[] = [];
  for (let index = 0; index + 2 < genome.length; index += 3) {
    place(blocks, part(genome[index + 1], bound), part(genome[index + 2], bound), genome[index]);
  }
  return connectedToFirst(blocks);
}

function checkGenome(genome: Genome): void {
  if (typeof genome !== 'object' || typeof genome?.findIndex !== 'function') {
    throw new LimberError('bad-input', 'Expected a genome: an array of numbers from 0 to 1.');
  }
  if (genome.length > LIMITS.genome) {
    throw new LimberError('too-large', `The genome has ${genome.length} floats; the limit is ${LIMITS.genome}.`);
  }
  const wrong = genome.findIndex((gene) => !(typeof gene === 'number' && gene >= 0 && gene <= 1));
  if (wrong >= 0) {
    const found = typeof genome[wrong] === 'number' ? genome[wrong] : `a value of type ${typeof genome[wrong]}`;
    throw new LimberError('bad-input', `Expected a number from 0 to 1 as float ${wrong + 1}, found ${found}.`);
  }
}

export function decodeGenome(
  genome: Genome,
  { encoding = 'cursor', bound = DEFAULT_BOUND }: EncodingOptions = {},
): Robot {
  checkGenome(genome);
  if (encoding === 'cursor') return decodeCursor(genome);
  if (encoding === 'coordinate') return decodeCoordinates(genome, bound);
  throw new LimberError('bad-input', `Expected the encoding ${ENCODINGS.join(' or ')}, found ${encoding}.`);
}

const GENE_OF_QUARTER = [0.1, 0.3, 0.6, 0.9];

/** A cursor genome that builds this robot, whose first two blocks must be joined, and numbers those two alike. */
export function encodeRobot(robot: Robot): Genome {
  const genome: number[] = [];
  const unplaced = new Set(robot);
  const stepOnto = ({ type }: Block, direction: number): void => {
    genome.push(GENE_OF_QUARTER[direction], GENE_OF_QUARTER[BLOCK_TYPES.indexOf(type)]);
  };
  const visit = (block: Block, arrival: number): void => {
    stepOnto(block, arrival);
    unplaced.delete(block);
    for (const next of unplaced) {
      const direction = DIRECTIONS.findIndex(({ x, y }) => block.x + x === next.x && block.y + y === next.y);
      if (direction < 0) continue;
      visit(next, direction);
      if (unplaced.size > 0) stepOnto(block, direction ^ 2);
    }
  };
  visit(robot[0], 0);
  return genome;
}
