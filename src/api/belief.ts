import * as z from 'zod';
import { FAULT_KINDS } from '../../hal/model/damage.ts';

export const beliefSchema = z.object({
  summary: z.string().describe('Such as "joint 2 stuck near 45°", or that it cannot tell'),
  probability: z.number().describe('That the likeliest explanation is right'),
  faults: z
    .array(
      z.object({
        kind: z.enum(FAULT_KINDS),
        joint: z.int(),
        value: z.number().describe('Degrees, or a factor for a gain'),
        probability: z.number().describe('That this joint has a fault of this kind'),
      }),
    )
    .describe('The faults of the likeliest explanation'),
});

export type Belief = z.infer<typeof beliefSchema>;
