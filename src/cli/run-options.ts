import type { Command } from 'commander';
import { LimberError } from '../../base/errors.ts';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import type { Geometry } from '../../hal/model/geometry.ts';
import { strategySettingsSchema } from '../api/strategies.ts';
import type { Archive } from '../archive/archive.ts';
import type { ArchiveLibrary } from '../archive/library.ts';
import { decimal, integer } from './arguments.ts';
import { note } from './output.ts';
import type { RigFlags } from './rig-session.ts';
import { addSettingOptions } from './settings.ts';

/** The flags that `adapt` and `campaign` share. */
export interface RunFlags extends RigFlags {
  tolerance?: number;
  maxTrials?: number;
  archive?: string;
  seed?: number;
  label?: string;
  report?: string;
  resume?: string;
}

export function addRunOptions(command: Command): void {
  command
    .option('--tolerance <metres>', 'how near the target counts as reached (default: 0.05)', decimal)
    .option('--max-trials <n>', 'the budget of a run (default: 20)', integer)
    .option('--archive <file>', "an archive file (default: built for the rig's geometry, and cached)")
    .option('--seed <n>', 'for the strategy and a simulated arm (default: 0)', integer)
    .option('--label <text>', 'a note to store')
    .option('--report <file.html>', 'write a self-contained report')
    .option('--resume <id>', 'carry on after an interruption')
    .optionsGroup('Strategy constants:');
  addSettingOptions(command, strategySettingsSchema);
}

export function strategyName(text: string): string {
  return text.trim().toLowerCase();
}

/** Reads a user's archive, and keeps it, so that what is run with it can be resumed, replayed and drawn. */
export async function keepArchive(
  library: ArchiveLibrary,
  path: string,
  geometry: Geometry,
): Promise<{ id: string; archive: Archive }> {
  const { readArchive } = await import('../archive/files.ts');
  const archive = await readArchive(path, { geometry, onNote: note });
  return { id: await library.add(archive), archive };
}

/** The words that open the same rig again, for a command that the user can paste. */
export function rigWords({ rig, enable }: RigFlags): string {
  const quoted = rig && (/^[\w./:-]+$/.test(rig) ? rig : `'${rig.replaceAll("'", `'\\''`)}'`);
  return `${quoted ? ` --rig ${quoted}` : ''}${enable ? ' --enable' : ''}`;
}

export function rigToResumeOn({ id, rig }: { id: string; rig: string }): string {
  if (Object.hasOwn(BUILT_IN_RIGS, rig)) return rig;
  throw new LimberError('bad-input', `${id} was made on the rig ${rig}. Give its file with --rig.`);
}

/** What is resumed keeps its stored settings, so a flag that would change one is an error rather than ignored. */
export function refuseBesideResume(command: Command, allowed: readonly string[]): void {
  const free = ['resume', 'rig', 'enable', 'atRest', 'trace', 'host', 'port', 'report', ...allowed];
  const given = command.options.find(
    (option) =>
      !free.includes(option.attributeName()) && command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (given) command.error(`error: ${given.long} cannot be used with --resume, which keeps the stored settings`);
}
