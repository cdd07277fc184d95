import * as z from 'zod';
import { ERROR_CODES, type ErrorCode } from '../../base/errors.ts';

export const DEFAULT_PORT = 8080;
export const MAX_PAGE_SIZE = 200;

/** RFC 9457, with Limber's stable `code`. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(ERROR_CODES) as ErrorCode[]),
  detail: z.string().describe('What was expected, what was found and what to do'),
});

export const idParamsSchema = z.object({ id: z.string() });

/** A query's yes or no. The key alone, as in `?wait`, is a yes. */
export const flagSchema = z.stringbool({ truthy: ['true', '1', 'yes', ''], falsy: ['false', '0', 'no'] }).optional();

export const waitQuerySchema = z.strictObject({ wait: flagSchema.describe('`true` answers at the end, not at once') });

export const exportQuerySchema = z.strictObject({ format: z.enum(['csv', 'json']).default('csv') });

export const pageQuerySchema = z.strictObject({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  cursor: z.coerce.number().int().min(1).optional().describe('The `next` of the page before'),
});

export function pageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodInt> }> {
  return z.object({
    items: z.array(item).describe('Newest first'),
    next: z.int().nullable().describe('The `cursor` of the next page; null on the last'),
  });
}

export type Problem = z.infer<typeof problemSchema>;
export type Page<Item> = { items: Item[]; next: number | null };
