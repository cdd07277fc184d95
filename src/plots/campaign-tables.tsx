import type { VNode } from 'preact';
import type { CampaignResult, CampaignStatistics, CampaignSummary, Estimate } from '../api/campaigns.ts';
import { Facts, Table } from './tables.tsx';
import {
  centimetres,
  counted,
  damageWords,
  fixed,
  grouped,
  percent,
  pointWords,
  timeWords,
  toleranceWords,
} from './words.ts';

export function campaignName({ label, strategies }: CampaignSummary): string {
  return label || `Campaign of ${strategies.join(', ')}`;
}

export function CampaignFacts({ campaign }: { campaign: CampaignResult }): VNode {
  const { targets, seeds, seed } = campaign;
  return (
    <Facts
      facts={{
        Runs: `${grouped(campaign.done)} of ${grouped(campaign.total)}; ${campaign.status}`,
        Reason: campaign.reason,
        Rig: campaign.rig,
        Targets: targets.length === 1 ? `${pointWords(targets[0])} m` : counted(targets.length, 'point'),
        Goal: `within ${toleranceWords(campaign.tolerance)}, in at most ${counted(campaign.maxTrials, 'trial')}`,
        Seeds: seeds === 1 ? seed : `${seed} to ${seed + seeds - 1}`,
        Archive: campaign.archive ?? 'one for each seed',
        Started: timeWords(campaign.createdAt),
        Campaign: campaign.id,
      }}
    />
  );
}

function interval({ value, low, high }: Estimate, format = (trials: number): string => fixed(trials, 1)): VNode {
  return (
    <span class="unbroken">
      {format(value)} <small class="note">{`(${format(low)}–${format(high)})`}</small>
    </span>
  );
}

/** Each estimate is followed by its 95% confidence interval. */
export function StatisticsTable({ rows }: { rows: readonly CampaignStatistics[] }): VNode {
  const byDamage = rows.some(({ damage }) => damage !== undefined);
  const simulated = rows.some(({ meanTrueDistance }) => meanTrueDistance !== null);
  return (
    <Table
      columns={[
        ...(byDamage ? ['Damage'] : []),
        ...['Strategy', 'Runs', 'Recovered', 'Mean trials', 'Median', '90th percentile', 'Closest, measured'],
        ...(simulated ? ['Closest, true'] : []),
      ]}
      rows={rows.map((row) => [
        ...(byDamage ? [damageWords(row.damage ?? 'none')] : []),
        row.strategy,
        row.runs,
        interval(row.successRate, percent),
        interval(row.meanTrials),
        interval(row.medianTrials),
        interval(row.p90Trials),
        centimetres(row.meanDistance),
        ...(simulated ? [centimetres(row.meanTrueDistance)] : []),
      ])}
    />
  );
}
