import * as z from 'zod';
import { streamSettings } from '../settings.ts';

/** The 36h11 family has 587 tags. */
export const tagIdSchema = z.int().min(0).max(586);

export const cameraTrackerSchema = z.strictObject({
  driver: z.literal('camera').describe('An overhead camera, and an AprilTag on the tip'),
  source: z
    .string()
    .trim()
    .min(1)
    .describe('A stream URL, or a webcam: /dev/video0 on Linux, "0" on macOS, its name on Windows'),
  size: z
    .string()
    .regex(/^\d{2,4}x\d{2,4}$/, 'expected pixels, such as 1280x720')
    .default('640x480')
    .describe('The picture size to ask a webcam for'),
  rate: z.number().min(1).max(240).default(30).describe('The frames a second to ask a webcam for'),
  tag: tagIdSchema.default(0).describe('The number of the AprilTag (family 36h11) on the tip'),
  ...streamSettings(250),
});

export type CameraTrackerSettings = z.output<typeof cameraTrackerSchema>;
