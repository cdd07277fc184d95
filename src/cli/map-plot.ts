import type { Command } from 'commander';
import { validate } from '../../base/validate.ts';
import { checkWritable } from '../../platform/files.ts';
import { archiveViewSchema } from '../api/maps.ts';
import { decimal, point } from './arguments.ts';
import { addArmOption, readForArm } from './map-rig.ts';
import { printResult } from './output.ts';

/** Adds `plot` to the `map` command. */
export function definePlot(map: Command): void {
  const plot = map
    .command('plot')
    .description("draw an archive's performance, the prior for a target, or the ground truth of a damage")
    .argument('<file>', 'the archive')
    .requiredOption('--out <file>', 'where to write the figure: .svg or .png')
    .option('--target <x,y>', "draw each elite's distance to this point, in metres", point)
    .option('--damage <spec>', "draw the distances under this damage, to the straight arm's tip or to --target")
    .option('--tolerance <metres>', "the radius of the target's disk (default: 0.05)", decimal)
    .action(async (file: string, { out, rig, ...options }: { out: string; rig?: string }) => {
      const view = validate(archiveViewSchema, options, 'options');
      await checkWritable(out, '.svg', '.png');
      const { archiveFigure } = await import('../figures/archive-figures.tsx');
      const { writeFigure } = await import('../figures/render.ts');
      await writeFigure(out, archiveFigure(await readForArm(plot, file), view));
      printResult(plot, { file: out }, () => `Wrote ${out}`);
    });
  addArmOption(plot);
}
