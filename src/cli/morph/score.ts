import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { validate } from '../../../base/validate.ts';
import { readUserFile } from '../../../platform/files.ts';
import { decodeGenome, type Genome } from '../../morphology/genome.ts';
import { parseRobotInput } from '../../morphology/parse.ts';
import { analyseRobot } from '../../morphology/score.ts';
import { encodingSettings } from '../../morphology/settings.ts';
import { describeScore } from '../../plots/morphology/scene.ts';
import { printResult } from '../output.ts';
import { givenSettings } from '../settings.ts';
import { checkDrawingOptions, type DrawingOptions } from './drawing-options.ts';
import { drawReach, drawStates, KEY } from './terminal.ts';

/** Room for the saved JSON of the longest run. */
const MAX_INPUT_BYTES = 20_000_000;

async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new LimberError('too-large', `The input is over ${MAX_INPUT_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Each word is a float or a row of a drawing, unless the only one names a file. */
async function readInput(words: readonly string[]): Promise<string> {
  const [first = process.stdin.isTTY ? '' : '-'] = words;
  if (words.length > 1) return words.join('\n');
  if (first === '-') return new TextDecoder().decode(await readStandardInput());
  const isRobot = /^[NE/\\.]+$/i.test(first);
  const isFile = !isRobot && (existsSync(first) || /\.[a-z]{3,4}$/.test(first));
  return isFile ? new TextDecoder().decode(await readUserFile(first, MAX_INPUT_BYTES)) : first;
}

export async function score(words: string[], options: DrawingOptions, command: Command): Promise<void> {
  await checkDrawingOptions(options);
  const { genome, robot, settings: saved } = parseRobotInput(await readInput(words));
  const wanted = { encoding: saved?.encoding, bound: saved?.bound, ...givenSettings(command, encodingSettings) };
  const settings = validate(encodingSettings, wanted, 'encoding');
  const analysis = analyseRobot(robot ?? decodeGenome(genome as Genome, settings), options.states);

  const { score, poses, effectors, reach, copy } = analysis;
  const result = { ...score, ...(genome && { genome, settings }), poses, effectors, reachCells: reach, copy };
  printResult(command, result, () =>
    [describeScore(score), ...drawStates(analysis), ...drawReach(analysis), KEY].join('\n\n'),
  );
  if (options.figure || options.report) {
    await (await import('./files.tsx')).writeRobotFiles(options, { robot: analysis, genome });
  }
}
