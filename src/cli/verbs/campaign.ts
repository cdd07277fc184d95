import type { Command } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import type { Point } from '../../../base/plane.ts';
import { loadRigFile, type RigFile } from '../../../hal/rig-file.ts';
import { checkWritable, writeUserFile } from '../../../platform/files.ts';
import { refuseToReplaceInput } from '../../../platform/same-file.ts';
import type { Campaign, CampaignResult, CampaignStatistics, Estimate } from '../../api/campaigns.ts';
import { DEFAULT_STRATEGY, STRATEGY_NAMES, type StrategyName, strategySettingsSchema } from '../../api/strategies.ts';
import { centimetres, toleranceWords } from '../../plots/words.ts';
import { createCampaign } from '../../runs/campaign/plan.ts';
import { runCampaign } from '../../runs/campaign/run.ts';
import { campaignResult } from '../../runs/campaign/statistics.ts';
import { campaignCsv } from '../../runs/export.ts';
import { requireSameArm } from '../../runs/run.ts';
import { readTargets } from '../../tables/targets.ts';
import { decimal, integer, point, repeated } from '../arguments.ts';
import { note, printResult, progress, table } from '../output.ts';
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
import { givenSettings } from '../settings.ts';
import { type Storage, withStorage } from '../storage.ts';

interface Flags extends RunFlags {
  damage?: string[];
  target?: Point[];
  targets?: string;
  strategy?: StrategyName[];
  seeds?: number;
  evaluations?: number;
  maxDrift?: number;
  workers?: number;
  out?: string;
}

const MAX_WORKERS = 64;

export function define(command: Command): void {
  addRigOptions(command)
    .option('--damage <spec>', "repeatable; `paper` stands for the paper's 14 (default: paper)", repeated(String))
    .option('--target <x,y>', 'in metres; repeatable (default: 0,0.62)', repeated(point))
    .option('--targets <file.csv>', 'a table of targets, with the columns x and y')
    .option(
      '--strategy <name>',
      `repeatable: ${STRATEGY_NAMES.join(', ')} (default: ${DEFAULT_STRATEGY})`,
      repeated(strategyName),
    )
    .option('--seeds <n>', 'replicates, each with an archive of its own unless one is given (default: 1)', integer)
    .option('--evaluations <n>', 'for each archive that it builds (default: 20000000)', integer)
    .option('--max-drift <metres>', 'on hardware, how far the reference pose may drift (default: 0.01)', decimal)
    .option('--workers <n>', 'threads, for a simulated rig', integer)
    .option('--out <file.csv>', 'write one row for each run');
  addRunOptions(command);
  command.action((flags: Flags) => withStorage(command, (storage) => act(command, flags, storage)));
}

async function act(command: Command, flags: Flags, storage: Storage): Promise<void> {
  const { store } = storage;
  const { out, report, workers } = flags;
  if (workers !== undefined && (workers < 1 || workers > MAX_WORKERS))
    throw new LimberError('bad-input', `Expected 1 to ${MAX_WORKERS} workers, found ${workers}.`);
  if (out) await checkWritable(out, '.csv');
  if (out) await refuseToReplaceInput(out, flags.targets, flags.archive);
  if (report) await checkWritable(report, '.html', '.htm');

  if (flags.resume) refuseBesideResume(command, ['out', 'workers']);
  const stored = flags.resume === undefined ? undefined : store.campaigns.get(flags.resume);
  const campaign = stored?.status === 'finished' ? stored : await conduct(command, flags, storage, stored);
  const rows = store.campaigns.results(campaign.id);
  const result = campaignResult(campaign, rows);
  printResult(command, result, describe);
  if (out) await writeUserFile(out, campaignCsv(rows));
  if (report) await (await import('../../figures/campaign-report.tsx')).writeCampaignReport(report, result);
}

async function conduct(command: Command, flags: Flags, storage: Storage, stored?: Campaign): Promise<Campaign> {
  const file = await loadRigFile(flags.rig ?? (stored ? rigToResumeOn(stored) : 'sim'));
  const planned = stored ?? (await plan(command, flags, file, storage));
  return withRig(command, file, (session) => execute(planned, flags, file, session, storage));
}

async function plan(command: Command, flags: Flags, file: RigFile, { library }: Storage): Promise<Campaign> {
  const {
    damage: damages,
    strategy: strategies,
    seeds,
    seed,
    evaluations,
    maxDrift,
    tolerance,
    maxTrials,
    label,
  } = flags;
  const targets = flags.targets ? [...(flags.target ?? []), ...(await readTargets(flags.targets))] : flags.target;
  const settings = givenSettings(command, strategySettingsSchema);
  const campaign = createCampaign(file, {
    damages,
    targets,
    strategies,
    seeds,
    seed,
    evaluations,
    maxDrift,
    settings,
    tolerance,
    maxTrials,
    label,
  });
  return flags.archive
    ? { ...campaign, archive: (await keepArchive(library, flags.archive, file.geometry)).id }
    : campaign;
}

async function execute(
  planned: Campaign,
  flags: Flags,
  file: RigFile,
  { rig, signal, enable }: Session,
  storage: Storage,
): Promise<Campaign> {
  requireSameArm(planned, rig);
  rig.requireFrame();
  await enable();
  const campaign = flags.resume ? storage.store.campaigns.resume(planned.id) : planned;
  note(`${campaign.id}: ${campaign.total - campaign.done} runs on ${campaign.rig}`);
  const showProgress = progress('Runs');
  const onChange = ({ status, reason, done, total }: Campaign): void => {
    if (status === 'running' && reason) note(reason);
    showProgress(done, total);
  };
  try {
    return await runCampaign(campaign, { ...storage, file, rig, signal, onChange, workers: flags.workers });
  } finally {
    if (campaign.status !== 'finished')
      note(
        `${campaign.done} of ${campaign.total} runs are stored. To carry on: limber campaign --resume ${campaign.id}${rigWords(flags)}`,
      );
  }
}

function describe({ id, done, byStrategy, tolerance, maxTrials }: CampaignResult): string {
  const lost = byStrategy.reduce((left, { runs }) => left - runs, done);
  const estimate = ({ value, low, high }: Estimate, show: (value: number) => string): string =>
    `${show(value)} (${show(low)}–${show(high)})`;
  const error = (metres: number | null): string => (metres === null ? '' : centimetres(metres));
  const row = (group: CampaignStatistics): string[] => [
    group.strategy,
    `${group.runs}${group.lost ? ` (+${group.lost} lost)` : ''}`,
    estimate(group.successRate, (rate) => `${(100 * rate).toFixed(1)}%`),
    estimate(group.meanTrials, (trials) => trials.toFixed(2)),
    ...[group.medianTrials, group.p90Trials].map((each) =>
      estimate(each, (trials) => String(Number(trials.toFixed(1)))),
    ),
    ...[group.meanDistance, group.meanTrueDistance].map(error),
  ];
  return [
    `${id}: ${done} runs, to within ${toleranceWords(tolerance)}${lost > 0 ? `; ${lost} lost, for reasons that \`limber runs show\` gives` : ''}`,
    table([
      ['strategy', 'runs', 'success', 'mean trials', 'median', '90th percentile', 'measured error', 'true error'],
      ...byStrategy.map(row),
    ]),
    `In brackets, 95% confidence intervals. A failed run counts as ${maxTrials + 1} trials.`,
  ].join('\n\n');
}
