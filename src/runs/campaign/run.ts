import { LimberError, messageOf } from '../../../base/errors.ts';
import { isSimulated } from '../../../hal/open-rig.ts';
import type { Campaign } from '../../api/campaigns.ts';
import { requireSameArm, statusAfter } from '../run.ts';
import { now } from '../trial.ts';
import { type CampaignContext, update } from './context.ts';
import { runPhysical } from './physical.ts';
import { cellsOf } from './plan.ts';
import { runSimulated } from './simulated.ts';

/** The reason with which to abort a campaign's signal to cancel it. Any other reason interrupts it. */
export const CANCELLED = new LimberError('stopped', 'The campaign was cancelled.');

/**
 * Stores a new or resumed campaign, makes the runs that it lacks, and changes it in place as it goes. A fault or a stop
 * sets its status, and is thrown too.
 */
export async function runCampaign(campaign: Campaign, context: CampaignContext): Promise<Campaign> {
  const { file, store, signal } = context;
  const end = (status: Campaign['status'], reason?: string): void =>
    update(campaign, { status, reason, endedAt: now() }, context);
  update(campaign, {}, context);
  try {
    requireSameArm(campaign, context.rig);
    const finished = store.campaigns.finishedCells(campaign.id);
    const cells = cellsOf(campaign).filter(({ index }) => !finished.has(index));
    await (isSimulated(file) ? runSimulated : runPhysical)(campaign, cells, context);
    end('finished');
  } catch (error) {
    if (signal?.reason === CANCELLED) end('cancelled');
    else end(statusAfter(error), messageOf(error));
    if (campaign.status !== 'cancelled') throw error;
  }
  return campaign;
}
