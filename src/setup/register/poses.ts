import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { greatest, sort } from 'd3-array';
import { clamp, distance, type Point, radians } from '../../../base/plane.ts';
import type { Random } from '../../../base/random.ts';
import { collides, ELITE_MARGIN } from '../../../hal/model/collisions.ts';
import type { Angles, Geometry } from '../../../hal/model/geometry.ts';
import { tipPosition } from '../../../hal/model/kinematics.ts';

/** How wrong a zero that was set by eye may be. Poses stay this far from the stops, and clear of collisions despite it. */
const DOUBT = radians(5);
const MAX_ANGLE = radians(80);
/** How many poses each choice is made among. */
const CHOICES = 12;
const DRAWS_PER_POSE = 400;
const CHECKS_PER_LEG = 8;

/** Up to `count` safe poses, whose tips are `wanted` and spread as widely as they can be. */
export async function spreadPoses(
  geometry: Geometry,
  count: number,
  wanted: (tip: Point) => boolean,
  random: Random,
): Promise<Angles[]> {
  const chosen: { pose: Angles; tip: Point }[] = [];
  for (let round = 0; round < count; round++) {
    // Torque is on, so heartbeats and a stop must not wait for this.
    await yieldToEvents();
    const choices: typeof chosen = [];
    for (let draw = 0; draw < DRAWS_PER_POSE && choices.length < CHOICES; draw++) {
      const pose = randomPose(geometry, random);
      const tip = tipPosition(geometry, pose);
      if (wanted(tip) && surelyClear(geometry, pose)) choices.push({ pose, tip });
    }
    const loneliest = greatest(choices, ({ tip }) => Math.min(1e9, ...chosen.map((other) => distance(tip, other.tip))));
    if (loneliest) chosen.push(loneliest);
  }
  return chosen.map(({ pose }) => pose);
}

/** Orders poses so that each move is short and, where that is possible, clear all the way despite wrong zeros. */
export function* tour(geometry: Geometry, start: Angles, poses: readonly Angles[]): Generator<Angles> {
  const left = new Set(poses);
  for (let here = start; left.size > 0; ) {
    const nearest = sort(left, (pose) => Math.max(...pose.map((angle, joint) => Math.abs(angle - here[joint]))));
    here = nearest.slice(0, CHOICES).find((pose) => legIsClear(geometry, here, pose)) ?? nearest[0];
    left.delete(here);
    yield here;
  }
}

/**
 * A bend that the joints share takes the tip far round, and the scatter on top of it tells them apart. The first two
 * swing widely, since only they tell a turned tracker from an error in joint 1's zero.
 */
function randomPose({ stops }: Geometry, random: Random): Angles {
  const bend = random.uniform(-1, 1) * (radians(240) / stops.length);
  const scatter = radians(random.uniform(10, 70));
  return stops.map(({ min, max }, joint) => {
    const angle =
      joint <= 1 ? MAX_ANGLE * Math.cos(random.uniform(0, Math.PI)) : bend + random.uniform(-scatter, scatter);
    const margin = Math.min(DOUBT + Math.abs(angle) / 20, (max - min) / 2);
    return clamp(clamp(angle, -MAX_ANGLE, MAX_ANGLE), min + margin, max - margin);
  });
}

/** Errors of one sign add up along the arm, so those are the ones to try. */
function surelyClear(geometry: Geometry, pose: Angles): boolean {
  const error = DOUBT / Math.sqrt(pose.length);
  const bent = (by: number): Angles => pose.map((angle, joint) => angle + by * (joint === 0 ? DOUBT : error));
  return [0, -1, 1].every((by) => !collides(geometry, bent(by), ELITE_MARGIN));
}

function legIsClear(geometry: Geometry, from: Angles, to: Angles): boolean {
  for (let check = 1; check < CHECKS_PER_LEG; check++) {
    const pose = from.map((angle, joint) => angle + ((to[joint] - angle) * check) / CHECKS_PER_LEG);
    if (!surelyClear(geometry, pose)) return false;
  }
  return true;
}
