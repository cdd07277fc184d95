import type { CampaignRow } from '../api/campaigns.ts';
import type { Run } from '../api/runs.ts';
import { toCsv } from '../tables/write.ts';

/** One row for each trial. Refusals are not trials: the JSON form has them. */
export function runCsv(run: Run): string {
  const joints = [...run.geometry.links.keys()];
  const header = [
    ...['run', 'label', 'rig', 'strategy', 'seed', 'target_x', 'target_y', 'trial', 'damage'],
    ...['x', 'y', 'distance', 'spread', 'missing', 'true_x', 'true_y', 'belief', 'started_at', 'ended_at'],
    ...joints.map((joint) => `c${joint}`),
    ...joints.map((joint) => `sent_degrees${joint}`),
  ];
  const rows = run.trials.map(({ position, truth, ...trial }) => [
    ...[run.id, run.label, run.rig, run.strategy, run.seed, run.target.x, run.target.y, trial.number, trial.damage],
    ...[position?.x, position?.y, trial.distance, trial.spread, trial.missing, truth?.position.x, truth?.position.y],
    ...[trial.belief?.summary, trial.startedAt, trial.endedAt, ...trial.controller],
    ...joints.map((joint) => trial.sentDegrees?.[joint]),
  ]);
  return toCsv([header, ...rows]);
}

/** One row for each run. */
export function campaignCsv(rows: readonly CampaignRow[]): string {
  return toCsv([
    [
      'run',
      'strategy',
      'damage',
      'target_x',
      'target_y',
      'seed',
      'status',
      'trials',
      'refusals',
      'distance',
      'true_distance',
      'belief',
    ],
    ...rows.map((row) => [
      ...[row.run, row.strategy, row.damage, row.target.x, row.target.y, row.seed, row.status],
      ...[row.trials, row.refusals, row.distance, row.trueDistance, row.belief],
    ]),
  ]);
}
