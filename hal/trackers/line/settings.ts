import * as z from 'zod';
import { portSettings } from '../../serial/settings.ts';
import { streamSettings, unitsSchema } from '../settings.ts';

export const lineTrackerSchema = z.strictObject({
  driver: z.literal('line').describe('A tracker that prints a line for each position on a serial port'),
  ...portSettings(115_200),
  units: unitsSchema,
  hiddenAt: z
    .array(z.tuple([z.number(), z.number()]))
    .default([
      [0, 0],
      [-1, -1],
    ])
    .describe('The plain lines that mean "no marker", such as [[1023, 1023]]'),
  ...streamSettings(100),
});

export type LineTrackerSettings = z.output<typeof lineTrackerSchema>;
