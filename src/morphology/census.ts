import { LimberError } from '../../base/errors.ts';
import { encodeRobot, type Genome } from './genome.ts';
import { areJoined, BLOCK_TYPES, type Block, DIRECTIONS, isSwivel, layoutName, type Robot } from './robot.ts';
import { type Score, scoreRobot } from './score.ts';

export const MAX_CENSUS_BLOCKS = 7;

export interface CensusRow {
  blocks: number;
  /** Outlines, not counting turned or mirrored ones: the free polyominoes. */
  shapes: number;
  /** Each shape with each choice of types, and each numbering that can change the score. */
  robots: number;
  /** Layouts that reach fitness 1 under some numbering, not counting turned or mirrored ones. */
  replicators: number;
  /** Of the fittest robots, one with the shortest genome. */
  best: Score & { genome: Genome };
}

/** Every shape that is one block larger than one of these. */
function grow(shapes: readonly Robot[]): Robot[] {
  const larger = new Map<string, Robot>();
  for (const shape of shapes) {
    for (const from of shape) {
      for (const step of DIRECTIONS) {
        const added: Block = { x: from.x + step.x, y: from.y + step.y, type: 'N' };
        if (shape.some(({ x, y }) => x === added.x && y === added.y)) continue;
        larger.set(layoutName([...shape, added]), [...shape, added]);
      }
    }
  }
  return [...larger.values()];
}

/** Numbers only decide which side of a swivel stays: that of the first block or, at the first block, of the second. */
function numberings(layout: Robot): Robot[] {
  if (layout.length === 1) return [layout];
  const robots: Robot[] = [];
  for (const first of layout) {
    for (const second of layout) {
      if (!areJoined(first, second)) continue;
      robots.push([first, second, ...layout.filter((block) => block !== first && block !== second)]);
      if (!isSwivel(first.type)) break;
    }
  }
  return robots;
}

function survey(shapes: readonly Robot[]): CensusRow {
  const blocks = shapes[0].length;
  const replicators = new Set<string>();
  let best = { genome: encodeRobot(shapes[0]), ...scoreRobot(shapes[0]) };
  let robots = 0;
  for (const shape of shapes) {
    for (let types = 0; types < 4 ** blocks; types++) {
      const layout = shape.map(({ x, y }, index) => ({ x, y, type: BLOCK_TYPES[(types >> (2 * index)) & 3] }));
      for (const robot of numberings(layout)) {
        robots++;
        const score = scoreRobot(robot);
        if (score.fitness === 1) replicators.add(layoutName(robot));
        if (score.fitness === 0 || score.fitness < best.fitness) continue;
        const genome = encodeRobot(robot);
        if (score.fitness > best.fitness || genome.length < best.genome.length) best = { genome, ...score };
      }
    }
  }
  return { blocks, shapes: shapes.length, robots, replicators: replicators.size, best };
}

/** Scores every robot of each size from 1 to `maxBlocks`. */
export function enumerateRobots(maxBlocks: number): CensusRow[] {
  if (!Number.isInteger(maxBlocks) || maxBlocks < 1 || maxBlocks > MAX_CENSUS_BLOCKS) {
    throw new LimberError('bad-input', `Expected 1 to ${MAX_CENSUS_BLOCKS} blocks to enumerate, found ${maxBlocks}.`);
  }
  const sizes: Robot[][] = [[[{ x: 0, y: 0, type: 'N' }]]];
  while (sizes.length < maxBlocks) sizes.push(grow(sizes[sizes.length - 1]));
  return sizes.map(survey);
}
