import { LimberError } from '../../base/errors.ts';
import { isSimulated } from '../../hal/open-rig.ts';
import type { Campaign, CampaignOptionsInput } from '../api/campaigns.ts';
import { createCampaign } from '../runs/campaign/plan.ts';
import { CANCELLED, runCampaign } from '../runs/campaign/run.ts';
import { requireSameArm } from '../runs/run.ts';
import type { Archives } from './archives.ts';
import { type Context, logIfUnexpected, type OnIntent, unlessAborted } from './context.ts';
import { reportAttempt, summaryOf } from './run-news.ts';
import type { Station } from './station.ts';
import type { Strategist } from './strategist.ts';

/** Starts and steers campaigns. One has the arm from start to end, on a simulated rig too, so that a stop ends it. */
export class Campaigns {
  private live?: { id: string; cancelled: AbortController; ended: Promise<void> };

  constructor(
    private readonly context: Context,
    private readonly station: Station,
    private readonly archives: Archives,
    private readonly strategist: Strategist,
  ) {}

  /** Resolves with the campaign's id. */
  async start(options: CampaignOptionsInput, onIntent?: OnIntent): Promise<string> {
    const campaign = createCampaign(this.station.file, options);
    await this.launch(campaign, () => {
      onIntent?.(campaign.id);
      this.context.store.campaigns.save(campaign);
      return campaign;
    });
    return campaign.id;
  }

  async resume(id: string, onIntent?: OnIntent): Promise<void> {
    const { campaigns } = this.context.store;
    const stored = campaigns.get(id);
    requireSameArm(stored, this.station.rig);
    await this.launch(stored, () => {
      const campaign = campaigns.resume(id);
      onIntent?.(id);
      return campaign;
    });
  }

  /** Settles once the campaign is not running here. */
  async ended(id: string): Promise<void> {
    if (this.live?.id === id) await this.live.ended;
  }

  async cancel(id: string): Promise<void> {
    if (this.live?.id === id) return this.interrupt(CANCELLED);
    const { status } = this.context.store.campaigns.get(id);
    if (status === 'running') throw new LimberError('busy', `${id} is run by another process.`);
    throw new LimberError('wrong-state', `${id} is ${status} already.`);
  }

  /** Ends the campaign that is running, if one is, even while it builds archives and has no move to be cut short. */
  async interrupt(reason: LimberError): Promise<void> {
    this.live?.cancelled.abort(reason);
    await this.live?.ended;
  }

  private async launch({ id, archive }: Campaign, commit: () => Campaign): Promise<void> {
    const { rig, file } = this.station;
    rig.requireFrame();
    const arm = rig.claim(id);
    let campaign: Campaign;
    try {
      if (archive !== undefined) await unlessAborted(arm.signal, this.archives.fitting(archive, rig.geometry));
      arm.signal.throwIfAborted();
      campaign = this.context.store.database.transaction(commit);
    } catch (error) {
      arm.release();
      throw error;
    }
    // On hardware the campaign takes the arm itself, before anything else can.
    if (!isSimulated(file)) arm.release();
    const cancelled = new AbortController();
    const ended = this.conduct(campaign, cancelled.signal).finally(() => {
      arm.release();
      if (this.live?.cancelled === cancelled) this.live = undefined;
    });
    this.live = { id, cancelled, ended };
  }

  private async conduct(campaign: Campaign, signal: AbortSignal): Promise<void> {
    const { context, archives, strategist } = this;
    const { store, events, log } = context;
    const { rig, file } = this.station;
    log.info({ campaign: campaign.id, runs: campaign.total - campaign.done }, 'campaign running');
    try {
      await runCampaign(campaign, {
        file,
        rig,
        store,
        signal,
        library: archives.asLibrary(),
        chooserFor: (run, archive) => strategist.host(run, archive, signal),
        onChange: ({ damages, targets, settings, ...summary }) => events.publish('campaign', summary),
        onAttempt: (attempt, run) => {
          reportAttempt(context, attempt, run.id);
          events.publish('run', summaryOf(run));
        },
      });
    } catch (error) {
      logIfUnexpected(log, { campaign: campaign.id }, error);
    }
    log.info({ campaign: campaign.id, reason: campaign.reason }, `campaign ${campaign.status}`);
  }
}
