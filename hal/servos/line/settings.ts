import * as z from 'zod';
import { LINE_BAUD } from '../../../firmware-protocol/line/messages.ts';
import { portSettings } from '../../serial/settings.ts';

export const lineServosSchema = z.strictObject({
  driver: z.literal('line'),
  ...portSettings(LINE_BAUD),
  identity: z.string().min(1).optional().describe('The name that the board must give, to tell two arms apart'),
});

export type LineServosSettings = z.output<typeof lineServosSchema>;
