import type { Command } from 'commander';
import { round } from '../../../base/numbers.ts';
import type { Geometry } from '../../../hal/model/geometry.ts';
import { type ArchiveInfo, archiveSettingsSchema } from '../../api/archives.ts';
import { type Archive, archiveInfo } from '../../archive/archive.ts';
import { integer } from '../arguments.ts';
import { interruptible } from '../interrupts.ts';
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
      const archive = await read(info, file);
      printResult(info, { ...archiveInfo(archive), ...countOddRows(archive) }, describe);
    });

  const convert = command
    .command('convert')
    .description('write an archive as our CSV, with positions and performance worked out from its genes')
    .argument('<file>', FILE_HELP)
    .requiredOption('--out <file>', OUT_HELP)
    .action((file: string, { out }: { out: string }) => save(convert, out, () => read(convert, file)));

  for (const verb of [build, info, convert]) {
    verb.option('--rig <name|file>', 'the arm that the archive is for (default: 0.62 m of equal links)');
  }
}

async function geometryOf(command: Command): Promise<Geometry | undefined> {
  const { rig } = command.opts<{ rig?: string }>();
  if (rig === undefined) return undefined;
  const { loadRigFile } = await import('../../../hal/rig-file.ts');
  return (await loadRigFile(rig)).geometry;
}

async function read(command: Command, file: string): Promise<Archive> {
  const { readArchive } = await import('../../archive/files.ts');
  return readArchive(file, { geometry: await geometryOf(command), onNote: note });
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
