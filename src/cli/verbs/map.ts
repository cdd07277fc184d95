import type { Command } from 'commander';
import { round } from '../../../base/numbers.ts';
import { checkWritable } from '../../../platform/files.ts';
import { refuseToReplaceInput } from '../../../platform/same-file.ts';
import { type ArchiveInfo, archiveSettingsSchema } from '../../api/archives.ts';
import { type Archive, archiveInfo } from '../../archive/archive.ts';
import { integer } from '../arguments.ts';
import { interruptible } from '../interrupts.ts';
import { definePlot } from '../map-plot.ts';
import { addArmOption, geometryOf, readForArm } from '../map-rig.ts';
import { printResult, progress, table } from '../output.ts';
import { addSettingOptions, givenSettings } from '../settings.ts';

const FILE_HELP = "our CSV, pyribs's CSV or pymap_elites's .dat, gzipped or not";
const OUT_HELP = 'where to write it: .csv or .csv.gz';

export function define(command: Command): void {
  const build = command
    .command('build')
    .description('build an archive with MAP-Elites')
    .requiredOption('--out <file>', OUT_HELP)
    .option('--workers <n>', 'threads to build on; the archive does not depend on it', integer)
    .action(async ({ out, workers }: { out: string; workers?: number }) => {
      const { buildArchive } = await import('../../archive/build.ts');
      const options = { ...givenSettings(build, archiveSettingsSchema), geometry: await geometryOf(build), workers };
      const onProgress = progress('Building the archive');
      await save(build, out, () => interruptible((signal) => buildArchive({ ...options, signal, onProgress })));
    });
  addSettingOptions(build, archiveSettingsSchema);

  const info = command
    .command('info')
    .description('count the elites in an archive, and those that repeat or collide')
    .argument('<file>', FILE_HELP)
    .action(async (file: string) => {
      const { countOddRows } = await import('../../archive/survey.ts');
      const archive = await readForArm(info, file);
      printResult(info, { ...archiveInfo(archive), ...countOddRows(archive) }, describe);
    });

  const convert = command
    .command('convert')
    .description('write an archive as our CSV, with positions and performance worked out from its genes')
    .argument('<file>', FILE_HELP)
    .requiredOption('--out <file>', OUT_HELP)
    .action(async (file: string, { out }: { out: string }) => {
      await refuseToReplaceInput(out, file);
      await save(convert, out, () => readForArm(convert, file));
    });

  for (const verb of [build, info, convert]) addArmOption(verb);
  definePlot(command);
}

async function save(command: Command, out: string, make: () => Promise<Archive>): Promise<void> {
  const { checkArchiveName, writeArchive } = await import('../../archive/files.ts');
  checkArchiveName(out);
  await checkWritable(out);
  const archive = await make();
  await writeArchive(out, archive);
  printResult(command, { file: out, ...archiveInfo(archive) }, (info) => `${describe(info)}\nWrote ${out}`);
}

function describe({ cells, meanPerformance, joints, armLength, gridSize, gridExtent }: ArchiveInfo): string {
  return table([
    ['Elites', cells],
    ['Mean performance', round(meanPerformance, 6)],
    ['Arm', `${joints} joints, ${round(armLength, 3)} m`],
    ['Grid', `${gridSize} × ${gridSize} over ±${round(gridExtent, 3)} m`],
  ]);
}
