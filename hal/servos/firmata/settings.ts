import * as z from 'zod';
import { portSettings } from '../../serial/settings.ts';

export const firmataSettingsSchema = z.strictObject({
  driver: z.literal('firmata').describe('Hobby servos on a board that runs StandardFirmata'),
  ...portSettings(57_600),
  pins: z
    .array(z.int().min(0).max(127))
    .refine((pins) => new Set(pins).size === pins.length, 'A pin is given twice')
    .optional()
    .describe("Each joint's pin from the base, by default 2, 3, 4…"),
  // Arduino's Servo library keeps each end as a signed byte of 4 µs steps from 544 and from 2400.
  pulses: z
    .tuple([z.int().min(400).max(1052), z.int().min(1892).max(2600)])
    .default([600, 2400])
    .describe("Microseconds: the pulse widths at the two ends of the servos' sweep"),
  sweep: z.number().min(30).max(360).default(180).describe('Degrees from one of those pulse widths to the other'),
  topSpeed: z
    .number()
    .min(10)
    .max(2000)
    .default(240)
    .describe('Degrees a second that the servos manage under load. Arrival is timed, so no move goes faster.'),
});

export type FirmataSettings = z.output<typeof firmataSettingsSchema>;

export function pinsByJoint({ pins }: Pick<FirmataSettings, 'pins'>, joints: number): number[] {
  return pins ?? Array.from({ length: joints }, (_, joint) => joint + 2);
}
