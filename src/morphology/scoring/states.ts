import { LimberError } from '../../../base/errors.ts';
import type { Linkage } from './linkage.ts';
import { Pose } from './pose.ts';

/**
 * Every state that legal moves lead to, in rising order. Whether a move is legal depends only on the state that it
 * leads to, so none is tried twice. The search is depth-first and tries low bits first, since those move the fewest links.
 */
export function findStates({ links, hinges }: Linkage, maxStates: number): Int32Array {
  if (links.length === 0) return new Int32Array();
  const states = [0];
  const path = [0];
  const tried = new Uint8Array(Math.ceil(2 ** hinges / 8));
  tried[0] = 1;
  const pose = new Pose(links);
  const nextFrom = (state: number): number => {
    for (let hinge = 0; hinge < hinges; hinge++) {
      const next = state ^ (1 << hinge);
      if (tried[next >> 3] & (1 << (next & 7))) continue;
      tried[next >> 3] |= 1 << (next & 7);
      if (pose.take(next)) return next;
    }
    return -1;
  };
  while (path.length > 0 && states.length <= maxStates) {
    const next = nextFrom(path[path.length - 1]);
    if (next < 0) {
      path.pop();
    } else {
      path.push(next);
      states.push(next);
    }
  }
  pose.lift();
  if (states.length > maxStates) {
    throw new LimberError('too-large', `The robot has more than ${maxStates} states, which is the limit.`);
  }
  return new Int32Array(states).sort();
}
