import type { Command } from 'commander';
import { type Evolution, evolveRobots, type Generation, robotOf } from '../../morphology/evolve.ts';
import type { Genome } from '../../morphology/genome.ts';
import { analyseRobot } from '../../morphology/score.ts';
import { evolveOptions } from '../../morphology/settings.ts';
import { counted, describeScore } from '../../plots/morphology/scene.ts';
import { printResult, progress, table } from '../output.ts';
import { givenSettings } from '../settings.ts';
import { checkDrawingOptions, type DrawingOptions } from './drawing-options.ts';
import type { DrawnRobot } from './files.tsx';
import { drawReach, drawStates, KEY } from './terminal.ts';

/** A longer run's table shows every second generation, or third, and so on. */
const MOST_ROWS = 100;

function generationTable(generations: readonly Generation[]): string {
  const step = Math.ceil(generations.length / MOST_ROWS);
  const shown = generations.filter(
    ({ generation }) => [1, generations.length].includes(generation) || generation % step === 0,
  );
  return table([
    ['generation', 'best', 'mean', 'replicators'],
    ...shown.map(({ generation, best, mean, replicators }) => [
      generation,
      best.toFixed(3),
      mean.toFixed(3),
      replicators,
    ]),
  ]);
}

function summarise({ firstReplicator, tooLarge, generations, settings }: Evolution): string {
  const last = generations[generations.length - 1];
  const outcome =
    firstReplicator === null
      ? `No replicator arose in ${counted(generations.length, 'generation')}.`
      : `The first replicator arose in generation ${firstReplicator}; generation ${last.generation} has ${last.replicators}.`;
  const limit = `a limit on size, such as ${counted(settings.maxStates, 'state')}`;
  return tooLarge > 0 ? `${outcome} ${counted(tooLarge, 'robot')} scored 0 for being past ${limit}.` : outcome;
}

/** The cursor encoding reads only a float's quarter, so two decimals build the same robot and are easier to copy. */
function shortened(genome: Genome, { encoding }: Evolution['settings']): Genome {
  return encoding === 'cursor' ? genome.map((gene) => Math.floor(100 * gene) / 100) : genome;
}

/** The best robot is also drawn in its states, as is one that has no reach to show. */
function describeRobot({ robot, genome }: DrawnRobot, index: number): string[] {
  const states = index === 0 || robot.reach.length === 0 ? drawStates(robot) : [];
  return [`${index + 1}. ${describeScore(robot.score)}\nGenome: ${genome?.join(' ')}`, ...states, ...drawReach(robot)];
}

export async function evolve(options: DrawingOptions, command: Command): Promise<void> {
  await checkDrawingOptions(options);
  const given = givenSettings(command, evolveOptions);
  const show = progress('Evolving');
  const total = given.generations ?? evolveOptions.shape.generations.def.defaultValue;
  const evolution = await evolveRobots({ ...given, onGeneration: ({ generation }) => show(generation, total) });

  const summary = summarise(evolution);
  const top = evolution.top.map((individual) => ({
    genome: shortened(individual.genome, evolution.settings),
    robot: analyseRobot(robotOf(individual, evolution.settings), options.states),
  }));
  printResult(command, evolution, ({ generations }) =>
    [generationTable(generations), summary, ...top.flatMap(describeRobot), KEY].join('\n\n'),
  );
  if (options.figure || options.curve || options.report) {
    await (await import('./files.tsx')).writeEvolutionFiles(options, evolution, summary, top);
  }
}
