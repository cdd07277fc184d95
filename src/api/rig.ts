import * as z from 'zod';
import { geometrySchema, pointSchema } from './arm.ts';
import { problemSchema } from './http.ts';

export const RIG_STATES = ['disabled', 'ready', 'moving', 'stopped', 'faulted'] as const;

const jointAnglesSchema = z.array(z.object({ joint: z.int(), degrees: z.number() }));

export const poseSchema = z.object({
  jointDegrees: z.array(z.number()).describe('Measured if the servos have feedback, otherwise as commanded'),
  tip: pointSchema.describe('Where those angles put the tip'),
});

export const rigStatusSchema = z.object({
  name: z.string(),
  rigs: z.array(z.string()).describe('The rigs to switch among'),
  state: z.enum(RIG_STATES),
  fault: problemSchema.pick({ code: true, detail: true }).optional().describe('Latched until a reset'),
  stopConfirmed: z.boolean().optional().describe('While stopped: whether the device confirmed it'),
  owner: z.string().nullable().describe('What has the arm'),
  run: z.string().nullable().describe('The id of the run that has the arm'),
  damage: z.string().describe('What is injected, locks included'),
  warnings: z.array(z.string()).describe('Injected offsets for which the stops leave too little room'),
  jams: jointAnglesSchema.describe('Joints that were seen to jam'),
  fixed: jointAnglesSchema.describe('Joints that the operator has fixed in place'),
  pose: poseSchema.nullable(),
  geometry: geometrySchema,
  restDegrees: z.array(z.number()),
  needsRestPose: z.boolean().describe('The servos have no feedback, so enabling needs `atRest: true`'),
  abilities: z.object({ feedback: z.boolean(), watchdog: z.boolean(), confirmedStop: z.boolean() }),
  drivers: z.object({ servos: z.string(), tracker: z.string() }),
  archive: z.string().nullable().describe("The id of the rig's default archive; null until it is built"),
});

export const healthSchema = z.object({
  ok: z.boolean().describe('The servos and the tracker answer, no fault is latched, and the store has room'),
  version: z.string(),
  rig: z.string(),
  state: z.enum(RIG_STATES),
  store: z.object({ problem: z.string().optional() }),
  servos: z.object({
    problem: z.string().optional(),
    joints: z.array(
      z.object({
        degrees: z.number().nullable(),
        problem: z.string().optional(),
        warm: z.boolean().optional(),
        load: z.number().optional().describe('As a share of full torque'),
        volts: z.number().optional(),
        celsius: z.number().optional(),
      }),
    ),
  }),
  tracker: z.object({
    problem: z.string().optional(),
    visible: z.boolean().describe('The marker was in its latest report'),
    rate: z.number().optional().describe('Reports a second'),
  }),
});

const degreesSchema = z.number().min(-180).max(180);

export const damageTextSchema = z
  .union([z.string().max(2000), z.int()], 'expected a text such as "stuck:2:45", or the number of a damage')
  .meta({ description: "One of the paper's 0 to 13, `none`, or faults joined by commas", examples: ['stuck:2:45'] });

export const jointParamsSchema = z.object({ joint: z.coerce.number().int().min(0).describe('From 0 at the base') });
export const switchRequestSchema = z.strictObject({ name: z.string().max(100) });
export const enableRequestSchema = z.strictObject({
  atRest: z.boolean().default(false).describe('Confirms that an arm without feedback is in its rest pose'),
});
export const lockRequestSchema = z.strictObject({ degrees: degreesSchema.optional().describe('Default: where it is') });
export const fixRequestSchema = z.strictObject({ degrees: degreesSchema });
export const damageRequestSchema = z.strictObject({ damage: damageTextSchema });

export type Pose = z.infer<typeof poseSchema>;
export type RigStatus = z.infer<typeof rigStatusSchema>;
export type Health = z.infer<typeof healthSchema>;
