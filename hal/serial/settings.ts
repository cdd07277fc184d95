import * as z from 'zod';

export interface PortSettings {
  port: string;
  baud: number;
}

/** The keys that every serial driver's settings share. Spread them into its schema. */
export function portSettings(defaultBaud: number): { port: z.ZodString; baud: z.ZodDefault<z.ZodInt> } {
  return {
    port: z.string().trim().min(1).describe('The serial port, as `limber ports` lists it'),
    baud: z.int().min(300).max(12_000_000).default(defaultBaud).describe("Bits a second; must be the device's own"),
  };
}
