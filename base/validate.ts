import type * as z from 'zod';
import { LimberError } from './errors.ts';

/** Parses `value`, or throws `bad-input` naming each wrong key of `subject`. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new LimberError('bad-input', `Bad ${subject}. ${causes.join('; ')}`);
}
