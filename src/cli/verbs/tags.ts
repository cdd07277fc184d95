import type { Command } from 'commander';
import { checkWritable, writeUserFile } from '../../../platform/files.ts';
import { decimal, integer } from '../arguments.ts';
import { printResult } from '../output.ts';

interface Options {
  id: number;
  size: number;
  out?: string;
}

export function define(command: Command): void {
  command
    .option('--id <n>', "the tag's number, as in the rig file's tracker.tag", integer, 0)
    .option('--size <mm>', 'the side of its black square, from 10 to 140', decimal, 80)
    .option('--out <file.svg>', 'where to write it (default: tag-ID-SIZEmm.svg)')
    .action(async ({ id, size, out = `tag-${id}-${size}mm.svg` }: Options) => {
      await checkWritable(out, '.svg');
      const { tagSheet } = await import('../../../hal/trackers/camera/tag-sheet.ts');
      await writeUserFile(out, await tagSheet({ id, size }));
      printResult(
        command,
        { file: out, id, size },
        () => `Wrote ${out}. Open it in a browser; print it at actual size.`,
      );
    });
}
