import type { Point } from '../../base/plane.ts';
import type { TrialRequest } from '../api/requests.ts';
import type { ManualTrial, Trial } from '../api/runs.ts';
import { controllerAt, nearestElite } from '../archive/archive.ts';
import { checkTarget } from '../runs/run.ts';
import { performTrial } from '../runs/trial.ts';
import { type Context, type OnIntent, unlessAborted } from './context.ts';
import type { Station } from './station.ts';

/** Trials that belong to no run. */
export class ManualTrials {
  /** Settles once the trial under way is stored, however it ends. */
  ended: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly station: Station,
  ) {}

  perform(request: TrialRequest, onIntent?: OnIntent): Promise<ManualTrial> {
    const { rig } = this.station;
    const { target } = request;
    const { geometry } = rig;
    if (target) checkTarget(target, geometry);
    rig.requireFrame();
    // The lease comes before any wait, so that a stop during the wait voids this request for good.
    const arm = rig.claim('a manual trial');

    const work = async (): Promise<ManualTrial> => {
      const { store, events, log } = this.context;
      const { controller, archive } = request.controller
        ? { controller: request.controller, archive: undefined }
        : await unlessAborted(arm.signal, this.lookUp(target as Point, request.archive));
      const save = (trial: Trial): ManualTrial => {
        const manual = { ...trial, rig: rig.parts.name, geometry, target, archive };
        store.database.transaction(() => {
          if (!trial.endedAt) onIntent?.(trial.id);
          store.runs.saveManualTrial(manual);
        });
        return manual;
      };
      const record = (trial: Trial): void => void save(trial);
      const trial = save(await performTrial(arm, { number: 1, controller, target, geometry, record }));
      events.publish('trial', trial);
      log.info({ trial: trial.id, position: trial.position, missing: trial.missing }, 'trial');
      return trial;
    };
    const trial = work().finally(arm.release);
    this.ended = trial.catch(() => {});
    return trial;
  }

  private async lookUp(target: Point, id?: string): Promise<{ controller: number[]; archive: string }> {
    const { archive, info } = await this.station.archive(id);
    return { controller: controllerAt(archive, nearestElite(archive, target)), archive: info.id };
  }
}
