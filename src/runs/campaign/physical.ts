import { setTimeout as sleep } from 'node:timers/promises';
import { minIndex } from 'd3-array';
import { hasCode, LimberError } from '../../../base/errors.ts';
import { distance, type Point } from '../../../base/plane.ts';
import { Random } from '../../../base/random.ts';
import { parseDamage } from '../../../hal/model/damage.ts';
import { angleOfGene, type Controller } from '../../../hal/model/kinematics.ts';
import type { Lease } from '../../../hal/rig/lease.ts';
import type { Campaign } from '../../api/campaigns.ts';
import { type Archive, controllerAt } from '../../archive/archive.ts';
import { strategyOf } from '../adapt.ts';
import { RunLoop } from '../loop.ts';
import { archiveOf, type CampaignContext, finishCells, update } from './context.ts';
import { type Cell, runOfCell } from './plan.ts';

const POLL_MS = 1000;
/** How long a marker may stay hidden, or a servo warm, before the campaign gives up. */
const PATIENCE_MINUTES = 30;
/** One wild reading is not drift. */
const REFERENCE_READINGS = 3;
const REFERENCE_CANDIDATES = 5000;

/** Runs cells on one arm, with nobody watching. */
export async function runPhysical(campaign: Campaign, cells: readonly Cell[], context: CampaignContext): Promise<void> {
  const { rig, signal } = context;
  rig.requireFrame();
  const arm = rig.claim(campaign.id);
  try {
    await new Shift(campaign, arm, context).work(cells);
  } finally {
    arm.release();
    // After a stop or a cancellation, nothing more moves.
    if (rig.state === 'faulted') await rig.disable().catch(() => {});
    else if (!signal?.aborted && !arm.signal.aborted) await rig.park().catch(() => rig.disable());
  }
}

class Shift {
  constructor(
    private readonly campaign: Campaign,
    private readonly arm: Lease,
    private readonly context: CampaignContext,
  ) {}

  async work(cells: readonly Cell[]): Promise<void> {
    const { campaign, context } = this;
    const archiveFor = (seed: number): ReturnType<typeof archiveOf> =>
      archiveOf(campaign, seed, context.rig.geometry, context);
    for (const seed of new Set(cells.map((cell) => cell.seed))) await archiveFor(seed);
    const { archive } = await archiveFor(campaign.seed);
    const reference = campaign.reference?.controller ?? (await this.chooseReference(archive));

    // Shuffled, so that wear and warming favour no strategy.
    for (const cell of new Random(campaign.seed, 'order').shuffled(cells)) {
      await this.waitFor(() => this.warmServo());
      await this.checkReference(reference);
      await this.run(cell, await archiveFor(cell.seed));
    }
    await this.checkReference(reference);
  }

  private async run(cell: Cell, { id, archive }: Awaited<ReturnType<typeof archiveOf>>): Promise<void> {
    const { campaign, arm, context } = this;
    const { rig, store, signal, onAttempt, chooserFor = strategyOf } = context;
    const run = runOfCell(rig, campaign, cell, id);
    const loop = new RunLoop(run, {
      arm,
      strategy: await chooserFor(run, archive),
      record: store.runs.save,
      onAttempt,
    });
    await arm.recordDamage(parseDamage(cell.damage, run.geometry.links.length));
    await loop.finish(signal);
    if (run.status === 'cancelled') signal?.throwIfAborted();
    if (run.status === 'paused') await loop.setStatus('cancelled', run.reason);
    finishCells(campaign, [cell], [run], context);
  }

  /** The elite nearest the first target that the guard allows. The tracker must see the targets, so it sees this too. */
  private async chooseReference(archive: Archive): Promise<Controller> {
    const { campaign, arm, context } = this;
    const distances = archive.x.map((x, elite) => distance({ x, y: archive.y[elite] }, campaign.targets[0]));
    await arm.recordDamage([]);
    for (let tried = 1; ; tried++) {
      const elite = minIndex(distances);
      const controller = controllerAt(archive, elite);
      try {
        await arm.moveTo(controller.map(angleOfGene), context.signal);
        return controller;
      } catch (error) {
        if (!hasCode(error, 'refused') || tried === REFERENCE_CANDIDATES) throw error;
        distances[elite] = Infinity;
        await sleep(0);
      }
    }
  }

  /** Repairs the arm, and throws if its tip is no longer where this controller first put it. */
  private async checkReference(controller: Controller): Promise<void> {
    const { campaign, arm, context } = this;
    await arm.recordDamage([]);
    let drift = 0;
    for (let reading = 0; reading < REFERENCE_READINGS; reading++) {
      const position = await this.measure(controller);
      drift = distance(position, campaign.reference?.position ?? (await this.measure(controller)));
      if (drift > campaign.maxDrift) continue;
      if (!campaign.reference) update(campaign, { reference: { controller: [...controller], position } }, context);
      return;
    }
    const found = `The intact arm's reference pose has drifted by ${(100 * drift).toFixed(1)} cm`;
    throw new LimberError('tracker-error', `${found}. Check the joints and the tracker, then resume the campaign.`);
  }

  private measure(controller: Controller): Promise<Point> {
    return this.waitFor(async () => {
      const { position, missing } = await this.arm.execute(controller, { signal: this.context.signal });
      return position ?? String(missing);
    });
  }

  private async warmServo(): Promise<string | undefined> {
    const joint = (await this.context.rig.health()).servos.joints.findIndex(({ warm }) => warm);
    return joint < 0 ? undefined : `The servo of joint ${joint} is warm.`;
  }

  /** Repeats `attempt` for as long as it answers with an obstacle, in words, which the campaign shows meanwhile. */
  private async waitFor<Result>(attempt: () => Promise<Result | string>): Promise<Result> {
    const { campaign, context } = this;
    const deadline = performance.now() + PATIENCE_MINUTES * 60_000;
    for (;;) {
      context.signal?.throwIfAborted();
      this.arm.signal.throwIfAborted();
      const outcome = await attempt();
      const reason = typeof outcome === 'string' ? `Waiting: ${outcome}` : undefined;
      if (reason !== campaign.reason) update(campaign, { reason }, context);
      if (typeof outcome !== 'string') return outcome;
      if (performance.now() > deadline)
        throw new LimberError('device-timeout', `Gave up after ${PATIENCE_MINUTES} minutes. ${outcome}`);
      await sleep(POLL_MS);
    }
  }
}
