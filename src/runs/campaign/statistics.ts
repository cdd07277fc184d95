import { deviation, group, mean, quantileSorted } from 'd3-array';
import jStat from 'jstat';
import { clamp } from '../../../base/plane.ts';
import type { Campaign, CampaignResult, CampaignRow, CampaignStatistics, Estimate } from '../../api/campaigns.ts';

/** The normal distribution's 97.5th percentile. */
const Z = 1.959964;

const VERDICTS = ['recovered', 'exhausted', 'unreachable'];

/** The table that a paper needs, from the runs that are done. */
export function campaignResult(campaign: Campaign, rows: readonly CampaignRow[]): CampaignResult {
  const byStrategy = (some: readonly CampaignRow[], damage?: string): CampaignStatistics[] => {
    const groups = group(some, ({ strategy }) => strategy);
    return campaign.strategies.flatMap((strategy) => {
      const statistics = statisticsOf(groups.get(strategy) ?? [], campaign.maxTrials);
      return statistics ? { strategy, damage, ...statistics } : [];
    });
  };
  const damages = group(rows, ({ damage }) => damage);
  return {
    ...campaign,
    byStrategy: byStrategy(rows),
    byDamage: campaign.damages.flatMap((damage) => byStrategy(damages.get(damage) ?? [], damage)),
  };
}

function statisticsOf(
  all: readonly CampaignRow[],
  maxTrials: number,
): Omit<CampaignStatistics, 'strategy'> | undefined {
  const rows = all.filter(({ status }) => VERDICTS.includes(status));
  if (rows.length === 0) return undefined;
  const failure = maxTrials + 1;
  const costs = rows.map(({ status, trials }) => (status === 'recovered' ? trials : failure)).sort((a, b) => a - b);
  return {
    runs: rows.length,
    lost: all.length - rows.length,
    successRate: proportion(costs.filter((cost) => cost < failure).length, rows.length),
    meanTrials: average(costs, failure),
    medianTrials: percentile(costs, 0.5, failure),
    p90Trials: percentile(costs, 0.9, failure),
    meanDistance: mean(rows, (row) => row.distance) ?? null,
    meanTrueDistance: mean(rows, (row) => row.trueDistance) ?? null,
  };
}

/** Wilson's interval, which holds at 0% and 100% too: `(k + z²/2 ± z·√(k(n − k)/n + z²/4)) / (n + z²)`. */
function proportion(successes: number, count: number): Estimate {
  const value = successes / count;
  const half = Z * Math.sqrt(successes * (1 - value) + Z ** 2 / 4);
  const bound = (sign: number): number => (successes + Z ** 2 / 2 + sign * half) / (count + Z ** 2);
  return { value, low: clamp(bound(-1), 0, value), high: clamp(bound(1), value, 1) };
}

/** Student's interval, `mean ± t·s/√n`, cut to what a run can cost. One run says nothing of the spread. */
function average(costs: readonly number[], most: number): Estimate {
  const value = mean(costs) as number;
  const spread = deviation(costs);
  const half =
    spread === undefined ? Infinity : (jStat.studentt.inv(0.975, costs.length - 1) * spread) / Math.sqrt(costs.length);
  return { value, low: Math.max(1, value - half), high: Math.min(most, value + half) };
}

/** Between the runs of rank `nq ± z·√(nq(1 − q))`; where there is no such run, out to what a run can cost. */
function percentile(sorted: readonly number[], share: number, most: number): Estimate {
  const rank = sorted.length * share;
  const half = Z * Math.sqrt(rank * (1 - share));
  return {
    value: quantileSorted(sorted as number[], share) as number,
    low: sorted[Math.floor(rank - half + 0.5) - 1] ?? 1,
    high: sorted[Math.ceil(rank + half + 0.5) - 1] ?? most,
  };
}
