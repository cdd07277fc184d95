import type { VNode } from 'preact';
import type { CampaignResult } from '../../api/campaigns.ts';
import { CampaignChart } from '../../plots/campaign-figures.tsx';
import { CampaignFacts, campaignName, StatisticsTable } from '../../plots/campaign-tables.tsx';
import { Downloads } from '../parts/downloads.tsx';
import { Scroller } from '../parts/scroller.tsx';
import { Sized } from '../parts/sized.tsx';
import { changes } from '../service/link.ts';
import { useResource } from '../service/use-resource.ts';
import { RunList } from './history-page.tsx';

const WIDEST_CHART = 900;

/** One campaign with its runs, or several side by side. */
export function CampaignsPage({ ids }: { ids: readonly string[] }): VNode {
  return (
    <>
      <div class="columns">
        {ids.map((id) => (
          <CampaignCard key={id} id={id} />
        ))}
      </div>
      {ids.length === 1 && <RunList key={ids[0]} title="Its runs" campaign={ids[0]} />}
    </>
  );
}

function CampaignCard({ id }: { id: string }): VNode {
  const { data: campaign, error } = useResource<CampaignResult>(`campaigns/${id}`, changes.campaigns.value);
  if (!campaign) return <p class="card">{error ?? 'Loading…'}</p>;
  return (
    <section class="card">
      <h2>{campaignName(campaign)}</h2>
      <CampaignFacts campaign={campaign} />
      <Downloads of={`campaigns/${id}`} figure="figure?" />
      <Scroller label={`Statistics of ${id}`}>
        <StatisticsTable rows={campaign.byStrategy} />
      </Scroller>
      <Sized>{(width) => <CampaignChart campaign={campaign} width={Math.min(width, WIDEST_CHART)} />}</Sized>
    </section>
  );
}
