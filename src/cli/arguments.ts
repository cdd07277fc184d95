import { InvalidArgumentError } from 'commander';
import { parseDecimal } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';

export function decimal(text: string): number {
  const value = parseDecimal(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError('Expected a number, with a point for decimals.');
  return value;
}

/** Also reads `2e7`, `20_000_000` and `20,000,000`. */
export function integer(text: string): number {
  const value = parseDecimal(/^\d{1,3}([,_]\d{3})+$/.test(text) ? text.replace(/[,_]/g, '') : text);
  if (!Number.isSafeInteger(value)) throw new InvalidArgumentError('Expected a whole number.');
  return value;
}

/** Reads `0.1,0.5`, `(0.1, 0.5)`, `0.1 0.5`, and with decimal commas `0,1;0,5`. */
export function point(text: string): Point {
  const bare = text
    .trim()
    .replace(/^[([](.*)[)\]]$/, '$1')
    .trim();
  const parts = bare.includes(';')
    ? bare.replaceAll(',', '.').split(';')
    : bare.split(bare.includes(',') ? ',' : /\s+/);
  const [x, y] = parts.map(parseDecimal);
  if (parts.length !== 2 || Number.isNaN(x + y)) {
    throw new InvalidArgumentError('Expected X,Y in metres, with points for decimals, such as -0.2,0.4.');
  }
  return { x, y };
}

/** Gathers each use of an option that may be given more than once. */
export function repeated<Value>(parse: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}
