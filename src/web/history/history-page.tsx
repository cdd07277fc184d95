import type { VNode } from 'preact';
import type { CampaignSummary } from '../../api/campaigns.ts';
import type { RunSummary } from '../../api/runs.ts';
import { campaignName } from '../../plots/campaign-tables.tsx';
import { centimetres, damageWords, runName } from '../../plots/words.ts';
import { PagedList } from './paged-list.tsx';

export function HistoryPage(): VNode {
  return (
    <>
      <RunList title="Runs" campaign="none" />
      <PagedList<CampaignSummary>
        kind="campaigns"
        title="Campaigns"
        name={campaignName}
        columns={{ Runs: ({ done, total }) => `${done} of ${total}`, Rig: ({ rig }) => rig }}
      />
    </>
  );
}

export function RunList({ title, campaign }: { title: string; campaign: string }): VNode {
  return (
    <PagedList<RunSummary>
      kind="runs"
      title={title}
      filter={`&campaign=${campaign}`}
      name={runName}
      columns={{
        Trials: ({ trialCount }) => trialCount,
        Closest: ({ closest }) => centimetres(closest?.distance),
        'Injected damage': ({ damage }) => damageWords(damage),
        Strategy: ({ strategy }) => strategy,
        Rig: ({ rig }) => rig,
      }}
    />
  );
}
