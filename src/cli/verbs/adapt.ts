import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import type { Point } from '../../../base/plane.ts';
import { checkDamage, type Damage, formatDamage } from '../../../hal/model/damage.ts';
import { roomWarnings } from '../../../hal/model/room.ts';
import { loadRigFile, parseRigDamage } from '../../../hal/rig-file.ts';
import { checkWritable } from '../../../platform/files.ts';
import { canResume, type Run, type RunOptionsInput } from '../../api/runs.ts';
import { DEFAULT_STRATEGY, STRATEGY_NAMES, strategySettingsSchema } from '../../api/strategies.ts';
import type { Archive } from '../../archive/archive.ts';
import type { RunSource } from '../../figures/run-maps.ts';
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
  rigWords,
  strategyName,
} from '../run-options.ts';
import { attemptText, openingText, outcomeText } from '../run-text.ts';
import { givenSettings } from '../settings.ts';
import { runId, type Storage, withStorage } from '../storage.ts';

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

async function adapt(command: Command, given: Flags, storage: Storage): Promise<void> {
  const { store } = storage;
  if (given.report) await checkWritable(given.report, '.html', '.htm');
  if (given.resume) refuseBesideResume(command, ['damage']);
  const resumed = given.resume ? store.runs.resumable(runId(store, given.resume)) : undefined;
  // The arm is as the earlier run left it, unless the user says otherwise.
  const earlier = given.continueFrom ? store.runs.get(runId(store, given.continueFrom)) : resumed;
  const flags = { ...given, seed: given.seed ?? earlier?.seed, continueFrom: given.continueFrom && earlier?.id };
  const file = await loadRigFile(flags.rig ?? (earlier ? rigToResumeOn(earlier) : 'sim'));
  const specs = flags.damage ?? [earlier ? lastDamageOf(earlier) : 'none'];
  const damage = specs.flatMap((spec) => parseRigDamage(file, spec));
  checkDamage(damage, file.joints.length);

  const work = async (session: Session): Promise<RunSource[]> => {
    if (earlier) requireSameArm(earlier, session.rig);
    const job = resumed
      ? { runs: [resumed], archive: await storage.library.get(resumed.archive) }
      : await plan(command, flags, session, storage);
    const made: RunSource[] = [];
    try {
      await execute({ ...job, damage }, session, store, (source) => made.push(source));
      return made;
    } finally {
      present(
        command,
        flags,
        job.runs,
        made.map(({ run }) => run),
      );
    }
  };
  // A simulated tracker must not repeat the noise of the trials before.
  const noiseSeed = (flags.seed ?? 0) + (earlier ? (earlier.inherited ?? 0) + earlier.trials.length : 0);
  const made = await withRig(command, file, work, { seed: flags.seed, noiseSeed });
  if (made.some(({ run }) => run.status !== 'recovered')) process.exitCode = 1;
  if (flags.report) await (await import('../../figures/run-report.tsx')).writeRunReport(flags.report, made);
}

async function plan(
  command: Command,
  flags: Flags,
  { rig, signal }: Session,
  { library }: Storage,
): Promise<Omit<Job, 'damage'>> {
  const { geometry } = rig;
  const { strategy, tolerance, maxTrials, seed, label } = flags;
  if (strategy === 'external')
    throw new LimberError('bad-input', 'An external run is driven over REST: see `limber serve`.');
  const options = {
    strategy,
    tolerance,
    maxTrials,
    seed,
    label,
    settings: givenSettings(command, strategySettingsSchema),
  };
  const runs = (flags.target ?? [defaultTarget(geometry)]).map((target) => createRun(rig, { ...options, target }));

  const { id, archive } = flags.archive
    ? await keepArchive(library, flags.archive, geometry)
    : await library.built({ geometry, signal, onProgress: progress('Building the archive') });
  for (const [index, run] of runs.entries()) {
    run.archive = id;
    run.continueFrom = runs[index - 1]?.id ?? flags.continueFrom;
  }
  return { archive, runs };
}

/** Hands over each run as it begins, so that the caller has it even if it ends in an error. */
async function execute(
  { runs, archive, damage }: Job,
  { rig, signal, enable }: Session,
  store: Store,
  onBegin: (source: RunSource) => void,
): Promise<void> {
  rig.requireFrame();
  await enable();
  for (const warning of roomWarnings(damage, rig.geometry)) note(warning);
  for (const planned of runs) {
    signal.throwIfAborted();
    const history = store.runs.historyOf(planned);
    const run = canResume(planned) ? store.runs.resume(planned.id) : { ...planned, inherited: history.length };
    onBegin({ run, archive, history });
    note(openingText({ ...run, damage: formatDamage(damage) }));
    await finishRun(rig, run, {
      archive,
      history,
      damage,
      record: store.runs.save,
      onAttempt: (attempt) => note(attemptText(attempt)),
    });
    store.runs.leavePaused(run);
    if (run.status === 'paused') return;
  }
}

function present(command: Command, flags: Flags, planned: readonly Run[], made: Run[]): void {
  const last = made.at(-1);
  if (!last) return;
  printResult(command, planned.length > 1 ? made : last, () => made.map(outcomeText).join('\n\n'));
  if (canResume(last)) note(`To carry on: limber adapt --resume ${last.id}${rigWords(flags)}`);
  const left = planned.slice(made.length).map(({ target }) => ` --target ${target.x},${target.y}`);
  if (left.length === 0) return;
  const terms = ` --strategy ${last.strategy} --tolerance ${last.tolerance} --max-trials ${last.maxTrials}`;
  note(`For the other targets: limber adapt --continue-from ${last.id}${rigWords(flags)}${terms}${left.join('')}`);
}
