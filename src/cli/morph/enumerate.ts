import type { Command } from 'commander';
import { type CensusRow, enumerateRobots } from '../../morphology/census.ts';
import { decodeGenome } from '../../morphology/genome.ts';
import { analyseRobot } from '../../morphology/score.ts';
import { describeScore } from '../../plots/morphology/scene.ts';
import { printResult, table } from '../output.ts';
import { drawReach, drawStates, KEY } from './terminal.ts';

function describeCensus(rows: readonly CensusRow[]): string {
  const sizes = table([
    ['blocks', 'shapes', 'robots', 'replicators', 'best fitness', 'a best genome'],
    ...rows.map(({ blocks, shapes, robots, replicators, best }) => {
      return [blocks, shapes, robots, replicators, best.fitness.toFixed(3), best.genome.join(' ')];
    }),
  ]);
  const smallest = rows.find(({ replicators }) => replicators > 0)?.best;
  if (!smallest) return `${sizes}\n\nNo robot this small is a replicator.`;
  const robot = analyseRobot(decodeGenome(smallest.genome));
  const heading = `A smallest replicator. ${describeScore(smallest)}`;
  return [sizes, heading, ...drawStates(robot), ...drawReach(robot), KEY].join('\n\n');
}

export function enumerate({ maxBlocks }: { maxBlocks: number }, command: Command): void {
  printResult(command, enumerateRobots(maxBlocks), describeCensus);
}
