import { type Command, Option } from 'commander';
import * as z from 'zod';
import { decimal, integer } from './arguments.ts';

/** Adds a flag for each key of a flat schema, so that a constant is declared once for the CLI, REST and the library. */
export function addSettingOptions(command: Command, schema: z.ZodObject): void {
  for (const [key, property] of Object.entries(z.toJSONSchema(schema, { io: 'input' }).properties ?? {})) {
    const { type, description = '', default: initial, enum: choices } = property as z.core.JSONSchema.JSONSchema;
    const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (type === 'boolean') {
      command.option(initial ? `--no-${name}` : `--${name}`, description);
      continue;
    }
    const help = initial === undefined ? description : `${description} (default: ${initial})`;
    const option = new Option(`--${name} <${type === 'string' ? 'name' : 'n'}>`, help);
    if (type === 'string') option.argParser((text) => (choices ? text.trim().toLowerCase() : text));
    else option.argParser(type === 'integer' ? integer : decimal);
    command.addOption(option);
  }
}

/** The flags of `addSettingOptions` that were given, by their keys. */
export function givenSettings<Schema extends z.ZodObject>(command: Command, schema: Schema): Partial<z.input<Schema>> {
  const given = Object.keys(schema.shape).filter((key) => command.getOptionValueSource(key) === 'cli');
  return Object.fromEntries(given.map((key) => [key, command.getOptionValue(key)])) as Partial<z.input<Schema>>;
}
