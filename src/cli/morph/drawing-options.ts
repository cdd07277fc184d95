import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import { checkWritable } from '../../../platform/files.ts';
import { integer } from '../arguments.ts';

const MOST_DRAWN_STATES = 256;

export interface DrawingOptions {
  states: number;
  figure?: string;
  curve?: string;
  report?: string;
}

export function addDrawingOptions(command: Command, robot: string): Command {
  return command
    .option('--states <n>', `draw at most this many states, up to ${MOST_DRAWN_STATES}`, integer, 16)
    .option('--figure <file>', `draw ${robot} as .svg or .png`)
    .option('--report <file>', 'write an HTML report');
}

/** Refuses before the work what would fail after it. */
export async function checkDrawingOptions({ states, figure, curve, report }: DrawingOptions): Promise<void> {
  if (states < 1 || states > MOST_DRAWN_STATES) {
    throw new LimberError('bad-input', `Expected --states from 1 to ${MOST_DRAWN_STATES}, found ${states}.`);
  }
  for (const path of [figure, curve]) if (path) await checkWritable(path, '.svg', '.png');
  if (report) await checkWritable(report, '.html', '.htm');
}
