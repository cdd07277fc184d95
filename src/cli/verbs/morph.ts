import type { Command } from 'commander';
import { encodingSettings, evolveOptions } from '../../morphology/settings.ts';
import { integer } from '../arguments.ts';
import { addDrawingOptions } from '../morph/drawing-options.ts';
import { addSettingOptions } from '../settings.ts';

const SCORE_EXAMPLES = `
Examples:
  limber morph score .1 .1 .1 .6 .3 .9    a genome
  limber morph score 'N/\\E'               a drawing; quote it, or the shell drops the \\
  limber morph score 'N/E' 'N..'          a drawing of two rows
  limber morph score robot.txt            either in a file, or the output of evolve --json`;

export function define(command: Command): void {
  const evolve = command.command('evolve').description('search for robots that could build a copy of themselves');
  addSettingOptions(evolve, evolveOptions);
  addDrawingOptions(evolve, 'the best robot')
    .option('--curve <file>', 'draw fitness by generation as .svg or .png')
    .action(async (options) => (await import('../morph/evolve.ts')).evolve(options, evolve));

  const score = command
    .command('score')
    .description('score and draw one robot')
    .argument('[robot...]', 'a genome, a drawing, or a file that holds one (default: standard input)')
    .addHelpText('after', SCORE_EXAMPLES);
  addSettingOptions(score, encodingSettings);
  addDrawingOptions(score, 'the robot').action(async (words, options) =>
    (await import('../morph/score.ts')).score(words, options, score),
  );

  const enumerate = command
    .command('enumerate')
    .description('score every small robot, and give the best of each size')
    .option('--max-blocks <n>', 'the largest size, up to 7', integer, 6)
    .action(async (options) => (await import('../morph/enumerate.ts')).enumerate(options, enumerate));
}
