import { Random } from '../../../base/random.ts';
import { parseDamage } from '../../../hal/model/damage.ts';
import { assembleRig } from '../../../hal/open-rig.ts';
import type { RigFile } from '../../../hal/rig-file.ts';
import { serveWorker } from '../../../platform/workers.ts';
import type { Run } from '../../api/runs.ts';
import type { Archive } from '../../archive/archive.ts';
import { finishRun } from '../adapt.ts';
import { type Cell, runOfCell, type Terms } from './plan.ts';

let current: { id: string; archive: Archive };

const methods = {
  useArchive(id: string, archive: Archive): void {
    current = { id, archive };
  },

  /** Each run gets a new simulated arm, so no result depends on which worker made it, or after what. */
  async simulate(file: RigFile, terms: Terms, cells: readonly Cell[]): Promise<Run[]> {
    const runs: Run[] = [];
    for (const cell of cells) {
      const { seed, damage, target } = cell;
      // Strategies meet the same noise, so that they differ by what they choose alone.
      const noiseSeed = new Random(seed, damage, target.x, target.y).uint32();
      const { rig } = await assembleRig(file, { seed, noiseSeed });
      await rig.connect();
      await rig.enable();
      runs.push(
        await finishRun(rig, runOfCell(rig, terms, cell, current.id), {
          ...current,
          damage: parseDamage(damage, file.joints.length),
        }),
      );
    }
    return runs;
  },
};

export type CampaignWorker = typeof methods;

serveWorker(methods);
