import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { clamp } from '../../base/plane.ts';
import { Random } from '../../base/random.ts';
import type { Angles, Range } from '../model/geometry.ts';
import { between, type Limits } from './limits.ts';

interface Search {
  from: Angles;
  to: Angles;
  rest: Angles;
  /** What each joint may take on the way. */
  stops: readonly Range[];
}

/** A pose, and the pose one clear leg nearer to its tree's root. */
interface Node {
  pose: Angles;
  parent?: Node;
}

const WAYPOINTS = 1000;
/** A blocked leg ends this far along its clear part, which leaves room to go on from there. */
const BACK_OFF = 0.7;

/**
 * Looks for a way round: by the rest pose, then by seeded waypoints. Two trees of clear legs grow, from the start and from
 * the goal, until they meet (Kuffner and LaValle's RRT-Connect). Gives the poses to pass through, the goal last.
 */
export async function findDetour(limits: Limits, { from, to, rest, stops }: Search): Promise<Angles[] | undefined> {
  const random = new Random(0, 'detour');
  const trees: Node[][] = [[{ pose: from }], [{ pose: to }]];
  for (let attempt = 0; attempt < WAYPOINTS; attempt++) {
    // A stop must not wait for the search.
    await yieldToEvents();
    const side = attempt % 2;
    const centre = attempt === 0 || random.uniform() < 0.3 ? rest : random.pick(trees[side]).pose;
    const spread = attempt === 0 ? 0 : random.uniform(0.1, 1);
    const waypoint = stops.map(({ min, max }, joint) => clamp(centre[joint] + random.normal(spread), min, max));

    const grown = grow(trees[side], waypoint, limits);
    const met = grow(trees[1 - side], grown.pose, limits);
    if (met.pose !== grown.pose) continue;
    const [near, far] = side === 0 ? [grown, met] : [met, grown];
    return shortened([...toRoot(near).reverse(), ...toRoot(far).slice(1)], limits);
  }
}

function nearest(tree: readonly Node[], pose: Angles): Node {
  // A joint near the base moves more of the arm.
  const remoteness = (node: Node): number =>
    node.pose.reduce((sum, angle, joint) => sum + ((pose.length - joint) * (angle - pose[joint])) ** 2, 0);
  return tree.reduce((best, node) => (remoteness(node) < remoteness(best) ? node : best));
}

/** Goes from the tree's nearest pose toward `pose`, and gives the node where that ends. */
function grow(tree: Node[], pose: Angles, limits: Limits): Node {
  const parent = nearest(tree, pose);
  const share = limits.clearShare(parent.pose, pose);
  if (share < 0.05) return parent;
  const node = { parent, pose: share === 1 ? pose : between(parent.pose, pose, BACK_OFF * share) };
  tree.push(node);
  return node;
}

function toRoot({ pose, parent }: Node): Angles[] {
  return [pose, ...(parent ? toRoot(parent) : [])];
}

/** The poses after the first, leaving out each that a clear leg can skip. */
async function shortened(path: readonly Angles[], limits: Limits): Promise<Angles[]> {
  if (path.length === 1) return [];
  await yieldToEvents();
  const next = path.findLastIndex((pose, index) => index === 1 || limits.clearShare(path[0], pose) === 1);
  return [path[next], ...(await shortened(path.slice(next), limits))];
}
