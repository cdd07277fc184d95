import { serveWorker } from '../../../platform/workers.ts';
import type { Campaign, CampaignRow } from '../../api/campaigns.ts';
import type { Run } from '../../api/runs.ts';
import { campaignResult } from '../../runs/campaign/statistics.ts';
import { campaignCsv, runCsv } from '../../runs/export.ts';
import { Store } from '../../runs/store.ts';

function rowsOf(dataDir: string, { id }: Campaign): CampaignRow[] {
  const store = new Store(dataDir);
  try {
    return store.campaigns.results(id);
  } finally {
    store.close();
  }
}

/** Answers, as finished text, the questions whose cost grows with a campaign or a run. */
const methods = {
  campaignResult: (dataDir: string, campaign: Campaign) =>
    JSON.stringify(campaignResult(campaign, rowsOf(dataDir, campaign))),

  campaignFile(dataDir: string, campaign: Campaign, format: 'csv' | 'json'): string {
    const rows = rowsOf(dataDir, campaign);
    return format === 'csv' ? campaignCsv(rows) : JSON.stringify({ ...campaignResult(campaign, rows), rows });
  },

  runFile: (run: Run, format: 'csv' | 'json') => (format === 'csv' ? runCsv(run) : JSON.stringify(run)),
};

export type Clerk = typeof methods;

serveWorker(methods);
