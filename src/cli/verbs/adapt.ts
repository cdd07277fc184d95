import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import type { Point } from '../../../base/plane.ts';
import { type Damage, formatDamage, parseDamage } from '../../../hal/model/damage.ts';
import { roomWarnings } from '../../../hal/model/room.ts';
import { loadRigFile } from '../../../hal/rig-file.ts';
import { checkWritable } from '../../../platform/files.ts';
import { canResume, type Run, type RunOptionsInput } from '../../api/runs.ts';
import { DEFAULT_STRATEGY, STRATEGY_NAMES, strategySettingsSchema } from '../../api/strategies.ts';
import type { Archive } from '../../archive/archive.ts';
import type { ArchiveLibrary } from '../../archive/library.ts';
import { finishRun } from '../../runs/adapt.ts';
import { createRun, defaultTarget, lastDamageOf, requireSameArm } from '../../runs/run.ts';
import type { Store } from '../../runs/store.ts';
import { point, repeated } from '../arguments.ts';
import { note, printResult, progress } from '../output.ts';
import { addRigOptions, type Session, withRig } from '../rig-session.ts';
import {
  addRunOptions,
  keepArchive,
  type RunFlags,
  refuseBesideResume,
  rigToResumeOn,
  strategyName,
} from '../run-options.ts';
import { attemptText, openingText, outcomeText } from '../run-text.ts';
import { givenSettings } from '../settings.ts';
import { type Storage, withStorage } from '../storage.ts';

interface Flags extends RunFlags {
  damage?: string[];
  target?: Point[];
  strategy?: RunOptionsInput['strategy'];
  continueFrom?: string;
}

/** Runs that are ready to go: every input has been checked, and nothing has moved. */
interface Job {
  runs: Run[];
  archive: Archive;
  damage: Damage;
}

export function define(command: Command): void {
  addRigOptions(command)
    .option(
      '--damage <spec>',
      "to inject: one of the paper's 0 to 13, or faults such as stuck:2:45,gain:4:0.5",
      repeated(String),
    )
    .option(
      '--target <x,y>',
      'in metres; each further one starts from what was learned (default: 0,0.62)',
      repeated(point),
    )
    .option('--strategy <name>', `${STRATEGY_NAMES.join(', ')} (default: ${DEFAULT_STRATEGY})`, strategyName)
    .option('--continue-from <id>', 'start from what an earlier run on this arm learned');
  addRunOptions(command);
  command.action((flags: Flags) => withStorage(command, (storage) => adapt(command, flags, storage)));
}

async function adapt(command: Command, flags: Flags, { store, library }: Storage): Promise<void> {
  if (flags.report) await checkWritable(flags.report);
  if (flags.resume) refuseBesideResume(command, ['damage']);
  const resumed = flags.resume === undefined ? undefined : store.runs.resumable(flags.resume);
  const file = await loadRigFile(flags.rig ?? (resumed ? rigToResumeOn(resumed) : 'sim'));
  const spec = flags.damage?.join(',') ?? (resumed ? lastDamageOf(resumed) : 'none');
  const damage = parseDamage(spec, file.joints.length);

  const made: Run[] = [];
  let archive: Archive | undefined;
  const work = async (session: Session): Promise<void> => {
    if (resumed) requireSameArm(resumed, session.rig);
    const job = resumed
      ? { runs: [resumed], archive: await library.get(resumed.archive) }
      : await plan(command, flags, session, store, library);
    archive = job.archive;
    await execute({ ...job, damage }, session, store, made);
  };
  try {
    await withRig(command, file, work, resumed?.seed ?? flags.seed);
  } finally {
    const several = (flags.target?.length ?? 1) > 1;
    if (made.length > 0) printResult(command, several ? made : made[0], () => made.map(outcomeText).join('\n\n'));
    for (const { id } of made.filter(canResume)) note(`To carry on: limber adapt --resume ${id}`);
  }
  if (made.some(({ status }) => status !== 'recovered')) process.exitCode = 1;
  if (flags.report) {
    const { writeRunReport } = await import('../../figures/run-report.tsx');
    await writeRunReport(
      flags.report,
      made.map((run) => ({ run, archive, history: store.runs.historyOf(run) })),
    );
  }
}

async function plan(
  command: Command,
  flags: Flags,
  { rig, signal }: Session,
  store: Store,
  library: ArchiveLibrary,
): Promise<Omit<Job, 'damage'>> {
  const { geometry } = rig;
  const { strategy, tolerance, maxTrials, seed, label } = flags;
  const settings = givenSettings(command, strategySettingsSchema);
  if (flags.continueFrom) requireSameArm(store.runs.get(flags.continueFrom), rig);
  const runs = (flags.target ?? [defaultTarget(geometry)]).map((target) =>
    createRun(rig, { target, strategy, settings, tolerance, maxTrials, seed, label }),
  );
  if (strategy === 'external')
    throw new LimberError('bad-input', 'An external run is driven over REST: see `limber serve`.');

  const { id, archive } = flags.archive
    ? await keepArchive(library, flags.archive, geometry)
    : await library.built({ geometry, signal, onProgress: progress('Building the archive') });
  return {
    archive,
    runs: runs.map((run, index) => ({ ...run, archive: id, continueFrom: runs[index - 1]?.id ?? flags.continueFrom })),
  };
}

async function execute(
  { runs, archive, damage }: Job,
  { rig, signal, enable }: Session,
  store: Store,
  made: Run[],
): Promise<void> {
  rig.requireFrame();
  await enable();
  for (const warning of roomWarnings(damage, rig.geometry)) note(warning);
  await rig.setDamage(damage);
  for (const planned of runs) {
    signal.throwIfAborted();
    const history = store.runs.historyOf(planned);
    const run = canResume(planned)
      ? store.runs.resume(planned.id)
      : { ...planned, damage: formatDamage(damage), inherited: history.length };
    made.push(run);
    note(openingText(run));
    await finishRun(rig, run, {
      archive,
      history,
      record: store.runs.save,
      onAttempt: (attempt) => note(attemptText(attempt)),
    });
    store.runs.leavePaused(run);
    if (run.status === 'paused') return;
  }
}
