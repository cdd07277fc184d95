import { InvalidArgumentError } from 'commander';
import { LimberError } from '../../../base/errors.ts';
import type { Range } from '../../../hal/model/geometry.ts';
import { decimal, integer } from '../arguments.ts';

/** Reads `3,-4.5,0`, `3 -4.5 0`, and with decimal commas `3;-4,5;0`. */
export function listOf<Value>(parse: (text: string) => Value): (text: string) => Value[] {
  return (text) => {
    const bare = text.trim().replace(/^\[(.*)\]$/, '$1');
    const items = bare.includes(';') ? bare.replaceAll(',', '.').split(';') : bare.trim().split(/\s*,\s*|\s+/);
    return items.map((item) => parse(item.trim()));
  };
}

export function angle(text: string): number {
  return decimal(text.replace(/°\s*$/, '').replace(',', '.'));
}

export function jointList(text: string): number[] {
  return /^\s*none\s*$/i.test(text) ? [] : listOf(integer)(text);
}

/** Reads `-80:100`, or `90` and `±90` for as far each way. */
export function stopRange(text: string): Range {
  const ends = text.replace('±', '').split(':').map(angle);
  const [min, max] = ends.length === 1 ? [-ends[0], ends[0]] : ends;
  if (ends.length <= 2 && min < max) return { min, max };
  throw new InvalidArgumentError('Expected degrees from straight: 90 for as far each way, or MIN:MAX such as -80:100.');
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): (answer: string) => Choice {
  return (answer) => {
    const choice = choices.find((each) => each === answer.trim().toLowerCase());
    if (choice) return choice;
    throw new InvalidArgumentError(`Expected one of ${choices.join(', ')}.`);
  };
}

export function requireRig(source: string | undefined): string {
  if (source) return source;
  throw new LimberError('bad-input', 'Say which rig, with --rig FILE. `limber init` writes one.');
}
