import * as z from 'zod';
import { DEFAULT_GEOMETRY, MAX_JOINTS } from './model/geometry.ts';
import { DEFAULT_SPEED_DEGREES } from './rig/parts.ts';
import { dynamixel1SettingsSchema, dynamixel2SettingsSchema, feetechSettingsSchema } from './servos/bus/settings.ts';
import { firmataSettingsSchema } from './servos/firmata/settings.ts';
import { lineServosSchema } from './servos/line/settings.ts';
import { cameraTrackerSchema } from './trackers/camera/settings.ts';
import { boxSchema, frameSchema } from './trackers/frame.ts';
import { lineTrackerSchema } from './trackers/line/settings.ts';
import { pushTrackerSchema } from './trackers/push/settings.ts';
import { virtualTrackerSchema } from './virtual/tracker-options.ts';

const angle = z.number().min(-180).max(180);
const chance = z.number().min(0).max(1);
const metres = (most: number): z.ZodNumber => z.number().max(most, `expected metres, at most ${most}`);

const simServosSchema = z.strictObject({
  driver: z.literal('sim'),
  bias: z.number().min(0).max(45).default(0).describe("Degrees: the standard deviation of each joint's unknown error"),
});

const simTrackerSchema = z.strictObject({
  driver: z.literal('sim'),
  noise: metres(0.1).min(0).default(0).describe('Metres: the standard deviation on each axis'),
});

export const jointSchema = z
  .strictObject({
    zero: angle.default(0).describe("The servo's angle from its centre, in degrees, when the joint is straight"),
    direction: z.literal([1, -1]).default(1).describe('-1 if a positive servo angle turns the arm toward -x'),
    scale: z.number().min(0.1).max(10).default(1).describe('Degrees of the servo for each degree of the joint'),
    min: angle.default(-90).describe('The lower stop, in degrees from straight'),
    max: angle.default(90).describe('The upper stop'),
    rest: angle.default(0).describe('Its angle in the rest pose'),
    fixedAt: angle.optional().describe('Its servo is out of use, and the joint is fixed in place at this angle'),
  })
  .refine(({ min, max }) => min < max, { path: ['min'], error: 'expected min below max' })
  .refine(({ min, max, rest }) => min >= max || (rest >= min && rest <= max), {
    path: ['rest'],
    error: 'expected a rest angle within the stops',
  });

const geometrySchema = z.strictObject({
  links: z
    .array(metres(5).min(0.005, 'expected metres, at least 0.005, with a point for decimals'))
    .min(2)
    .max(MAX_JOINTS)
    .default(DEFAULT_GEOMETRY.links)
    .describe('Lengths in metres, from the base'),
  linkWidth: metres(1).min(0).default(DEFAULT_GEOMETRY.linkWidth).describe('Metres'),
  keepOuts: z.array(boxSchema).max(64).default([]).describe('Boxes that no link may enter, in metres'),
});

const virtualSchema = z.strictObject({
  joints: z
    .array(
      z.strictObject({
        servo: z.int().min(0).optional().describe('The servo that really turns it, if cables are swapped'),
        zero: angle.default(0),
        direction: z.literal([1, -1]).default(1),
        scale: z.number().min(0.1).max(10).default(1),
        start: angle.optional().describe('Where it is at first; by default at rest'),
        jammed: z.boolean().default(false).describe('It cannot leave its start, and the host is not told'),
      }),
    )
    .optional()
    .describe('How each joint is really built; by default as the rig file says'),
  wire: z
    .strictObject({ corrupt: chance, drop: chance, split: z.boolean(), merge: z.boolean(), garbageAtOpen: z.boolean() })
    .partial()
    .default({})
    .describe("Glitches on the servos' cable"),
  feedback: z.boolean().default(true).describe('Line protocol: whether the board measures its servos'),
  tracker: virtualTrackerSchema.prefault({}),
});

export const rigFileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    name: z.string().trim().min(1).max(100).optional().describe("Stored with each run; by default the file's name"),
    servos: z.discriminatedUnion('driver', [
      simServosSchema,
      lineServosSchema,
      firmataSettingsSchema,
      dynamixel1SettingsSchema,
      dynamixel2SettingsSchema,
      feetechSettingsSchema,
    ]),
    tracker: z.discriminatedUnion('driver', [
      simTrackerSchema,
      lineTrackerSchema,
      pushTrackerSchema,
      cameraTrackerSchema,
    ]),
    frame: frameSchema.optional(),
    geometry: geometrySchema.prefault({}),
    joints: z.array(jointSchema).optional().describe('One for each link, from the base'),
    calibrated: z
      .boolean()
      .default(false)
      .describe('The zeros, directions and stops are right. `limber calibrate` sets it.'),
    speed: z.number().min(1).max(36_000).default(DEFAULT_SPEED_DEGREES).describe('Degrees a second'),
    settleMs: z.number().min(0).max(60_000).default(300).describe('How long the arm sways after a move'),
    guard: z.boolean().default(true).describe('A simulated arm may ignore stops and collisions'),
    virtual: virtualSchema.optional().describe('Puts virtual devices in the place of the ports and the camera'),
  })
  .superRefine(({ servos, tracker, geometry, joints, guard, virtual }, context) => {
    const require = (holds: boolean, path: string[], message: string): void => {
      if (!holds) context.addIssue({ code: 'custom', path, message });
    };
    const count = geometry.links.length;
    const forEachLink = (list?: unknown[]): string =>
      `expected one for each of the ${count} links in geometry.links, found ${list?.length}`;
    require(!joints || joints.length === count, ['joints'], forEachLink(joints));
    require(!virtual?.joints || virtual.joints.length === count, ['virtual', 'joints'], forEachLink(virtual?.joints));
    const cables = virtual?.joints?.map(({ servo }, joint) => servo ?? joint) ?? [];
    require(cables.every((_, servo) => cables.includes(servo)), [
      'virtual',
      'joints',
    ], 'expected each servo to turn one joint');
    require(guard || servos.driver === 'sim', ['guard'], 'only a simulated arm may go without the guard');
    require(tracker.driver !== 'sim' || servos.driver === 'sim' || !!virtual, [
      'tracker',
      'driver',
    ], 'a simulated tracker cannot see a real arm');
    require(servos.driver !== 'sim' || tracker.driver === 'sim', [
      'tracker',
      'driver',
    ], 'a simulated arm needs the sim tracker');
  });

export type RigSettingsInput = z.input<typeof rigFileSchema>;
export type RigSettings = z.output<typeof rigFileSchema>;
export type JointSettings = z.output<typeof jointSchema>;
