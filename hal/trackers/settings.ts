import * as z from 'zod';

export const METRES_PER_UNIT = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254, px: 1 } as const;

export const unitsSchema = z
  .enum(['m', 'cm', 'mm', 'in', 'px'])
  .default('m')
  .describe('The unit of the numbers that the tracker sends; `px` stands for any unit whose size the frame gives');

export interface StreamSettings {
  latencyMs: number;
  samples: number;
  timeoutMs: number;
  steady: boolean;
}

type StreamShape = { [Key in keyof StreamSettings]: z.ZodDefault<z.ZodType<StreamSettings[Key], StreamSettings[Key]>> };

/** The keys that every real tracker's settings share. Spread them into its schema. */
export function streamSettings(defaultLatencyMs: number): StreamShape {
  return {
    latencyMs: z
      .number()
      .min(0)
      .max(10_000)
      .default(defaultLatencyMs)
      .describe('The longest time from seeing the marker to reporting it; `limber doctor --move` measures it'),
    samples: z.int().min(1).max(1000).default(5).describe('How many samples are averaged into one measurement'),
    timeoutMs: z
      .number()
      .min(10)
      .max(60_000)
      .default(1000)
      .describe('How long to wait for those samples, after the latency'),
    steady: z
      .boolean()
      .default(false)
      .describe('Believe repeated positions. Otherwise a tracker that jitters, and then repeats itself, is frozen'),
  };
}
