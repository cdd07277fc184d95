import * as z from 'zod';
import { validate } from '../../base/validate.ts';
import { boxSchema, controllerSchema, geometrySchema } from '../api/arm.ts';
import { runOptionsSchema } from '../api/runs.ts';
import { STRATEGY_NAMES, type StrategyName } from '../api/strategies.ts';
import { type Archive, eliteCount } from '../archive/archive.ts';
import { Mboa } from './mboa.ts';
import { MboaPosition } from './mboa-position.ts';
import { RandomElites } from './random.ts';
import type { Observation, Strategy, StrategyOptions, Task } from './strategy.ts';
import { VisualServo } from './visual-servo.ts';

const STRATEGIES: Record<StrategyName, (task: Task) => Strategy> = {
  'mboa-position': (task) => new MboaPosition(task),
  mboa: (task) => new Mboa(task, 'σ²'),
  'mboa-ucb': (task) => new Mboa(task, 'σ'),
  'visual-servo': (task) => new VisualServo(task),
  random: (task) => new RandomElites(task),
};

const positionSchema = z.object({ x: z.number(), y: z.number() });

const archiveSchema = z
  .custom<Archive>((value) => (value as Partial<Archive> | null)?.genes instanceof Float64Array, {
    error: 'expected an archive, as `await readArchive(…)` or `await buildArchive(…)` gives',
    abort: true,
  })
  .refine((archive) => eliteCount(archive) > 0, 'it holds no elite');

const optionsSchema = runOptionsSchema.pick({ tolerance: true, seed: true, settings: true }).extend({
  archive: archiveSchema,
  target: positionSchema,
  history: z.array(z.unknown()).default([]),
  geometry: geometrySchema.optional(),
  visible: boxSchema.optional(),
});

function observationSchema(joints: number): z.ZodType<Observation> {
  return z
    .object({
      controller: controllerSchema.length(joints, `expected one gene for each of the arm's ${joints} joints`),
      position: positionSchema.nullable(),
      missing: z.enum(['refused', 'unseen']).optional(),
    })
    .refine(({ position, missing }) => !(position && missing), 'it has a position, yet says that it is missing');
}

function fittingGeometrySchema(joints: number): z.ZodType<Task['geometry']> {
  const perJoint = `expected one for each of the archive's ${joints} joints`;
  return geometrySchema.extend({
    links: z.array(z.number().positive()).length(joints, perJoint),
    stops: geometrySchema.shape.stops.length(joints, perJoint),
  });
}

/** A strategy that has been told `options.history`. It and its `tell` throw `bad-input`, and then change nothing. */
export function createStrategy(name: StrategyName, options: StrategyOptions): Strategy {
  const build = STRATEGIES[validate(z.enum(STRATEGY_NAMES), name, `strategy "${name}"`)];
  const { history, ...checked } = validate(optionsSchema, options, 'strategy options');
  const { archive } = checked;
  const joints = archive.geometry.links.length;
  const geometry = validate(fittingGeometrySchema(joints), checked.geometry ?? archive.geometry, 'geometry');
  const schema = observationSchema(joints);
  const observations = history.map((entry, index) => validate(schema, entry, `history[${index}]`));
  const strategy = build({ ...checked, geometry, remembered: observations.filter(({ position }) => position).length });
  for (const observation of observations) strategy.tell(observation);
  return {
    ask: () => strategy.ask(),
    tell: (observation) => strategy.tell(validate(schema, observation, 'observation')),
    belief: strategy.belief?.bind(strategy),
    promise: strategy.promise?.bind(strategy),
  };
}
