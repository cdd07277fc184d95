import type { VNode } from 'preact';
import { VERSION } from '../../platform/package.ts';
import type { CampaignResult } from '../api/campaigns.ts';
import { CampaignChart } from '../plots/campaign-figures.tsx';
import { CampaignFacts, campaignName, StatisticsTable } from '../plots/campaign-tables.tsx';
import { ReportPage, Section } from '../plots/report-page.tsx';
import { writeReport } from './render.ts';

const MOST_ROWS = 1000;

export function campaignReport(campaign: CampaignResult): VNode {
  return (
    <ReportPage title={campaignName(campaign)} subtitle={`Made with Limber ${VERSION}.`}>
      <CampaignFacts campaign={campaign} />
      <Section title="By strategy">
        <StatisticsTable rows={campaign.byStrategy} />
        <p class="note">
          Each estimate is followed by its 95% confidence interval. A failed run counts as {campaign.maxTrials + 1}{' '}
          trials. Distances are means over each run's closest trial.
        </p>
      </Section>
      <Section title="By damage">
        <CampaignChart campaign={campaign} width={900} />
        <StatisticsTable rows={campaign.byDamage.slice(0, MOST_ROWS)} />
        {campaign.byDamage.length > MOST_ROWS && (
          <p class="note">These are the first {MOST_ROWS} rows. The campaign's CSV holds every run.</p>
        )}
      </Section>
    </ReportPage>
  );
}

/** Writes one self-contained HTML file about a campaign. */
export function writeCampaignReport(path: string, campaign: CampaignResult): Promise<void> {
  return writeReport(path, campaignReport(campaign));
}
