import { parseDamage } from '../../../hal/model/damage.ts';
import type { RigStatus } from '../../api/rig.ts';
import { faultWords, fixed } from '../../plots/words.ts';

/** What the rig knows to be wrong with each joint, in words. */
export function troublesOf(rig: RigStatus): string[][] {
  const damage = parseDamage(rig.damage, rig.geometry.links.length);
  const held = (how: string, angles: RigStatus['jams']): { joint: number; words: string }[] =>
    angles.map(({ joint, degrees }) => ({ joint, words: `${how} at ${fixed(degrees, 0)}°` }));
  const troubles = [
    ...damage.map((fault) => ({ joint: fault.joint, words: faultWords(fault) })),
    ...held('jammed', rig.jams),
    ...held('fixed', rig.fixed),
  ];
  return rig.geometry.links.map((_, joint) => troubles.filter((one) => one.joint === joint).map(({ words }) => words));
}
