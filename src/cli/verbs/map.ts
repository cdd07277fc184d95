import type { Command } from 'commander';
import { round } from '../../../base/numbers.ts';
import { type ArchiveInfo, archiveSettingsSchema } from '../../api/archives.ts';
import { type Archive, archiveInfo } from '../../archive/archive.ts';
import { integer } from '../arguments.ts';
import { note, printResult, progress, table } from '../output.ts';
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
      const settings = givenSettings(build, archiveSettingsSchema);
      await save(build, out, () => buildArchive({ ...settings, workers, onProgress: progress('Building') }));
    });
  addSettingOptions(build, archiveSettingsSchema);

  const info = command
    .command('info')
    .description('count the elites in an archive, and those that repeat or collide')
    .argument('<file>', FILE_HELP)
    .action(async (file: string) => {
      printResult(info, archiveInfo(await read(file)), describe);
    });

  const convert = command
    .command('convert')
    .description('write an archive as our CSV, with positions and performance worked out from its genes')
    .argument('<file>', FILE_HELP)
    .requiredOption('--out <file>', OUT_HELP)
    .action((file: string, { out }: { out: string }) => save(convert, out, () => read(file)));
}

async function read(file: string): Promise<Archive> {
  const { readArchive } = await import('../../archive/files.ts');
  return readArchive(file, { onNote: note });
}

async function save(command: Command, out: string, make: () => Promise<Archive>): Promise<void> {
  const { checkArchiveName, writeArchive } = await import('../../archive/files.ts');
  checkArchiveName(out);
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
