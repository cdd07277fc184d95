import * as z from 'zod';
import { MAX_ID } from '../../../firmware-protocol/bus/packet.ts';
import { portSettings } from '../../serial/settings.ts';

const id = z.int().min(0).max(MAX_ID);

const shared = {
  ids: z
    .array(z.union([id, z.tuple([id, id])], `Expected an ID from 0 to ${MAX_ID}, or a pair of them such as [1, 2]`))
    .refine((ids) => new Set(ids.flat()).size === ids.flat().length, 'An ID is given twice')
    .optional()
    .describe("Each joint's servo from the base, by default 1, 2, 3…; [2, 3] is a pair whose second is mirrored"),
  torque: z.number().min(0.05).max(1).default(0.3).describe("The torque limit, as a share of each servo's full torque"),
  tolerance: z
    .number()
    .min(1)
    .max(15)
    .default(3)
    .describe('Degrees that a joint may rest short of its goal and not count as jammed'),
};

export const dynamixel1SettingsSchema = z.strictObject({
  driver: z.literal('dynamixel1').describe('Dynamixel AX or MX servos on Protocol 1.0'),
  ...portSettings(1_000_000),
  ...shared,
});

export const dynamixel2SettingsSchema = z.strictObject({
  driver: z.literal('dynamixel2').describe('Dynamixel MX or X servos on Protocol 2.0'),
  ...portSettings(57_600),
  ...shared,
});

export const feetechSettingsSchema = z.strictObject({
  driver: z.literal('feetech').describe('Feetech STS servos'),
  ...portSettings(1_000_000),
  ...shared,
});

export const busSettingsSchema = z.discriminatedUnion('driver', [
  dynamixel1SettingsSchema,
  dynamixel2SettingsSchema,
  feetechSettingsSchema,
]);

export type BusSettings = z.output<typeof busSettingsSchema>;

/** The one or two IDs of each joint. */
export function idsByJoint({ ids }: Pick<BusSettings, 'ids'>, joints: number): number[][] {
  return ids?.map((entry) => [entry].flat()) ?? Array.from({ length: joints }, (_, joint) => [joint + 1]);
}
