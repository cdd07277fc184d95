import { availableParallelism } from 'node:os';
import { group } from 'd3-array';
import { clamp } from '../../../base/plane.ts';
import { WorkerClient } from '../../../platform/workers.ts';
import type { Campaign } from '../../api/campaigns.ts';
import type { Run } from '../../api/runs.ts';
import { archiveOf, type CampaignContext, finishCells } from './context.ts';
import type { Cell } from './plan.ts';
import type { CampaignWorker } from './worker.ts';

const MAX_DEFAULT_WORKERS = 8;
/** The most trials in one commit: enough to hide the cost of a commit, too few to hold up the event loop. */
const TRIALS_IN_A_BATCH = 300;

/** Runs cells on worker threads, one seed's archive at a time. */
export async function runSimulated(
  campaign: Campaign,
  cells: readonly Cell[],
  context: CampaignContext,
): Promise<void> {
  const { file, store, signal, workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS) } = context;
  const { id, settings, tolerance, maxTrials, label } = campaign;
  const save = (run: Run): void => store.runs.save(run, ...run.trials, ...run.refusals);
  const threads = Array.from(
    { length: Math.min(workers, cells.length) },
    () => new WorkerClient<CampaignWorker>('src/runs/campaign/worker'),
  );
  const close = (): Promise<unknown> => Promise.all(threads.map((thread) => thread.close(signal?.reason)));
  signal?.addEventListener('abort', close);
  try {
    for (const [seed, waiting] of group(cells, (cell) => (campaign.archive ? campaign.seed : cell.seed))) {
      signal?.throwIfAborted();
      const kept = await archiveOf(campaign, seed, file.geometry, context);
      const batchSize = Math.ceil(clamp(waiting.length / (2 * threads.length), 1, TRIALS_IN_A_BATCH / maxTrials));
      const work = async (thread: WorkerClient<CampaignWorker>): Promise<void> => {
        await thread.call('useArchive', kept.id, kept.archive);
        while (waiting.length > 0) {
          const batch = waiting.splice(0, batchSize);
          finishCells(
            campaign,
            batch,
            await thread.call('simulate', file, { id, settings, tolerance, maxTrials, label }, batch),
            context,
            save,
          );
        }
      };
      await Promise.all(threads.map(work));
    }
  } finally {
    signal?.removeEventListener('abort', close);
    await close();
  }
}
