import { LimberError } from '../../../base/errors.ts';
import { distance, type Point } from '../../../base/plane.ts';
import { validate } from '../../../base/validate.ts';
import { formatDamage, PAPER_DAMAGES } from '../../../hal/model/damage.ts';
import type { Rig } from '../../../hal/rig.ts';
import { parseRigDamage, type RigFile } from '../../../hal/rig-file.ts';
import {
  type Campaign,
  type CampaignOptionsInput,
  type CampaignRow,
  campaignOptionsSchema,
  MAX_CAMPAIGN_RUNS,
} from '../../api/campaigns.ts';
import type { Run } from '../../api/runs.ts';
import type { StrategyName } from '../../api/strategies.ts';
import { checkTarget, createRun, defaultTarget } from '../run.ts';
import { newId, now } from '../trial.ts';

/** One run of a campaign's plan. */
export interface Cell {
  index: number;
  seed: number;
  damage: string;
  target: Point;
  strategy: StrategyName;
}

/** What every run of a campaign shares. */
export type Terms = Pick<Campaign, 'id' | 'settings' | 'tolerance' | 'maxTrials' | 'label'>;

/** Checks the options, and gives a campaign that has made no run yet. */
export function createCampaign(file: RigFile, input: CampaignOptionsInput): Campaign {
  const { name, geometry } = file;
  const options = validate(campaignOptionsSchema, input, 'campaign options');
  const specs = options.damages.flatMap((spec) => (spec.trim().toLowerCase() === 'paper' ? PAPER_DAMAGES : spec));
  const damages = [...new Set(specs.map((spec) => formatDamage(parseRigDamage(file, spec))))];
  const strategies = [...new Set(options.strategies)];
  const targets = options.targets ?? [defaultTarget(geometry)];
  for (const target of targets) checkTarget(target, geometry);
  const total = options.seeds * damages.length * targets.length * strategies.length;
  if (total > MAX_CAMPAIGN_RUNS)
    throw new LimberError('too-large', `A campaign has at most ${MAX_CAMPAIGN_RUNS} runs; this one has ${total}.`);
  return {
    id: newId('campaign'),
    status: 'running',
    ...options,
    damages,
    targets,
    strategies,
    rig: name,
    geometry,
    total,
    done: 0,
    createdAt: now(),
  };
}

/** The plan, one seed after another. */
export function cellsOf(campaign: Campaign): Cell[] {
  const cells: Cell[] = [];
  for (let seed = campaign.seed; seed < campaign.seed + campaign.seeds; seed++) {
    for (const damage of campaign.damages) {
      for (const target of campaign.targets) {
        for (const strategy of campaign.strategies) cells.push({ index: cells.length, seed, damage, target, strategy });
      }
    }
  }
  return cells;
}

export function runOfCell(
  rig: Rig,
  { id, ...terms }: Terms,
  { seed, damage, target, strategy }: Cell,
  archive: string,
): Run {
  const { settings, tolerance, maxTrials, label } = terms;
  return {
    ...createRun(rig, { target, strategy, seed, settings, tolerance, maxTrials, label }, archive),
    damage,
    campaign: id,
  };
}

export function rowOf({
  id,
  strategy,
  damage,
  target,
  seed,
  status,
  trials,
  refusals,
  closest,
  belief,
}: Run): CampaignRow {
  const truth = closest && trials[closest.number - 1].truth;
  return {
    run: id,
    strategy,
    damage,
    target,
    seed,
    status,
    trials: trials.length,
    refusals: refusals.length,
    distance: closest?.distance ?? null,
    trueDistance: truth ? distance(truth.position, target) : null,
    belief: belief?.summary,
  };
}
