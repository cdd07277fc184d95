import type { Geometry } from '../../../hal/model/geometry.ts';
import type { Rig } from '../../../hal/rig.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import type { Campaign } from '../../api/campaigns.ts';
import type { Run } from '../../api/runs.ts';
import type { Archive } from '../../archive/archive.ts';
import type { ArchiveLibrary } from '../../archive/library.ts';
import type { Chooser, LoopParts } from '../loop.ts';
import type { Store } from '../store.ts';
import { type Cell, rowOf } from './plan.ts';

export interface CampaignContext {
  file: RigFile;
  /** The enabled rig of that file. A simulated rig's campaign makes its own, and leaves this one alone. */
  rig: Rig;
  store: Store;
  library: Pick<ArchiveLibrary, 'get' | 'built'>;
  /** Cancels the campaign. */
  signal?: AbortSignal;
  /** Threads for a simulated rig; they never change a result. */
  workers?: number;
  /** Hears of each change, once it is stored. */
  onChange?(campaign: Campaign): void;
  /** On hardware: hears of each trial and refusal. */
  onAttempt?: LoopParts['onAttempt'];
  /** On hardware: hosts a run's strategy, by default on this thread. */
  chooserFor?(run: Run, archive: Archive): Chooser | Promise<Chooser>;
}

export async function archiveOf(
  campaign: Campaign,
  seed: number,
  geometry: Geometry,
  context: CampaignContext,
): Promise<{ id: string; archive: Archive }> {
  const { archive: id, evaluations } = campaign;
  const { library, signal, workers } = context;
  return id ? { id, archive: await library.get(id) } : library.built({ geometry, seed, evaluations, signal, workers });
}

/** Stores a change of the campaign, and `alongside` with it; `campaign` changes only if that succeeds. */
export function update(
  campaign: Campaign,
  change: Partial<Campaign>,
  context: CampaignContext,
  alongside?: () => void,
): void {
  context.store.campaigns.save({ ...campaign, ...change }, alongside);
  Object.assign(campaign, change);
  context.onChange?.(campaign);
}

/** Marks cells as done, in one commit with whatever `saveRun` writes of their runs. */
export function finishCells(
  campaign: Campaign,
  cells: readonly Cell[],
  runs: readonly Run[],
  context: CampaignContext,
  saveRun?: (run: Run) => void,
): void {
  update(campaign, { done: campaign.done + cells.length }, context, () => {
    for (const [index, run] of runs.entries()) {
      saveRun?.(run);
      context.store.campaigns.addResult(campaign.id, cells[index].index, rowOf(run));
    }
  });
}
