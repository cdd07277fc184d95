import * as z from 'zod';
import { boxSchema, type Frame, frameSchema, pointSchema, tagOffsetSchema } from '../trackers/frame.ts';

export const virtualTrackerSchema = z
  .strictObject({
    rate: z.number().min(1).max(1000).default(30).describe('Reports a second'),
    latencyMs: z.number().min(0).max(10_000).default(0).describe('How late each report arrives'),
    seed: z.int().default(1).describe('Seeds the noise'),
    visible: boxSchema.optional().describe("The marker is hidden outside this region, in the arm's metres"),
    marker: tagOffsetSchema.prefault({}).describe("The marker's offset from the tip"),
    centre: pointSchema.default({ x: 0, y: 0 }).describe("The point that it looks at, in the arm's metres"),
    rotation: z.number().default(0).describe("Degrees that it is turned, from the arm's +y toward its +x"),
    glitch: z
      .enum(['hidden', 'frozen', 'silent'])
      .optional()
      .describe('It sees no marker, repeats its last report, or sends nothing'),

    noise: z.number().min(0).default(0.001).describe('Line: the standard deviation on each axis, in metres'),
    mirror: z.boolean().default(false).describe('Line: its y axis is reversed'),
    units: z.enum(['m', 'cm', 'mm', 'in']).default('m').describe('Line: the unit of its numbers'),
    decimals: z.int().min(0).max(9).default(6).describe('Line: how many it prints'),
    plain: z.boolean().default(false).describe('Line: it prints bare `x,y` lines, with no checksum'),

    width: z.int().min(160).max(3840).default(640).describe('Camera: pixels across'),
    height: z.int().min(120).max(2160).default(480).describe('Camera: pixels down'),
    span: z.number().min(0.1).max(10).default(1.9).describe("Camera: metres across the middle of its picture's width"),
    tilt: z.number().min(-45).max(45).default(0).describe('Camera: degrees from looking straight down'),
    distortion: z.number().min(-0.25).max(0.5).default(0).describe("Camera: OpenCV's k1; negative for a barrel"),
    tagSize: z
      .number()
      .min(0.005)
      .max(0.5)
      .default(0.08)
      .describe("Camera: the side of the tag's black square, in metres"),
  })
  .describe('How the virtual tracker really is, whatever the rest of the rig file believes');

export type VirtualTrackerOptions = z.output<typeof virtualTrackerSchema>;

/** The frame that is true of the virtual camera with its default options. */
export const VIRTUAL_CAMERA_FRAME: Frame = frameSchema.parse({
  mirror: true,
  scale: virtualTrackerSchema.parse({}).span / 2,
});
