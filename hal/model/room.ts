import { round } from '../../base/numbers.ts';
import { degrees } from '../../base/plane.ts';
import type { Damage } from './damage.ts';
import type { Geometry } from './geometry.ts';

/** Says which injected offsets push part of a joint's range past its stops, where the guard will refuse commands. */
export function roomWarnings(damage: Damage, { stops }: Geometry): string[] {
  const show = (angle: number): string => `${round(degrees(angle), 1)}°`;
  return damage.flatMap(({ kind, joint, value }) => {
    const stop = value > 0 ? stops[joint].max : stops[joint].min;
    if (kind !== 'offset' || value === 0 || Math.abs(value) + Math.PI / 2 <= Math.abs(stop) + 1e-9) return [];
    const beyond = `${value > 0 ? 'above' : 'below'} ${show(stop - value)}`;
    return `Joint ${joint}'s stop at ${show(stop)} leaves too little room for an offset of ${show(value)}: commands ${beyond} will be refused.`;
  });
}
