import { min, sum } from 'd3-array';
import { clamp, distance } from '../../../base/plane.ts';
import { type Angles, armLength } from '../../../hal/model/geometry.ts';
import { Aim } from './aim.ts';
import { type ArmModel, isAllowed } from './arm-model.ts';
import { mostTelling } from './curiosity.ts';
import { type Member, normalised } from './ensemble.ts';
import { anglesApart } from './failures.ts';
import type { Outlook } from './outlook.ts';
import { bestCommand, promisingElites, startsOf } from './plan.ts';
import { bestElite } from './shortlist.ts';

/** Starts to try when the usual ones do not reach the target, and the steps that each gets. */
const FAR_STARTS = 24;
const STEPS = 25;
/** With fewer readings than this, nothing is concluded about reach. */
const FEW_READINGS = 3;
/** The probability of reaching the target under which a run gives up. */
const HOPE = 0.005;
/** Before giving up, the model must fit this many poses that differ by this many radians a joint. */
const DISTINCT_POSES = 4;
const DISTINCT = 0.4;

interface Approach {
  command: Angles;
  miss: number;
}

/** The valid command that takes one arm nearest to the target, from several starts. It stops at one that hits. */
function closestApproach(outlook: Outlook, arm: ArmModel, starts: readonly Angles[]): Approach {
  const { task } = outlook;
  const aim = new Aim(task, [{ arm, weight: 1 }], [arm], 0);
  let closest = { command: starts[0], miss: Infinity };
  for (const start of starts) {
    const { command } = aim.refine(start, STEPS);
    const miss = outlook.miss(command, arm);
    if (miss < closest.miss && isAllowed(task.geometry, arm, command)) closest = { command, miss };
    if (closest.miss < task.tolerance / 2) break;
  }
  return closest;
}

/** The first candidate unlike the measured poses, while too few different ones have put the model to the test. */
function probe(outlook: Outlook, candidates: readonly Angles[]): Angles | undefined {
  const distinct: Angles[] = [];
  const isNovel = (command: Angles): boolean =>
    distinct.every((other) => anglesApart(command, other) > DISTINCT * Math.sqrt(command.length));
  for (const { command } of outlook.lead.anchors) if (isNovel(command)) distinct.push(command);
  if (distinct.length >= DISTINCT_POSES) return undefined;
  return candidates.find((command) => isNovel(command) && outlook.isOpen(command));
}

/** Whether a trial has come about as near to the target as the model says is possible, and none has come nearer. */
function isBorneOut({ task, lead, condition }: Outlook, closest: Approach, within: number): boolean {
  const nearest = min(lead.anchors, ({ position }) => distance(position, task.target)) ?? Infinity;
  const slack = 3 * condition.noise + 0.005 + 0.01 * closest.miss;
  // Elites may stay well short of the limit.
  return (
    nearest > Math.max(within, closest.miss - slack) && (task.settings.archiveOnly || nearest < closest.miss + slack)
  );
}

/**
 * The next command. If the likeliest arm cannot reach the target, it aims for the arms that can. Giving up wrongly loses a
 * run, so it does so only when no such arm is left, the model has met unlike poses, and a trial bears out the limit.
 */
export function nextCommand(outlook: Outlook): { command: Angles; unreachable?: boolean } {
  const { task, lead, members, random, condition } = outlook;
  const { target, tolerance } = task;
  const elites = promisingElites(outlook);
  const starts = startsOf(outlook, elites);
  const farStarts = Array.from({ length: FAR_STARTS }, (_, index) =>
    index % 2 ? starts[0].map(() => random.uniform(-1.2, 1.2)) : elites[2 + 4 * index],
  );
  const closest = closestApproach(outlook, lead, [...starts, ...farStarts]);
  const aimFor = (chosen: readonly Member[], start = closest.command, radius = tolerance): Angles =>
    task.settings.archiveOnly ? bestElite(outlook, chosen) : bestCommand(outlook, chosen, [...starts, start], radius);
  const within = tolerance + condition.noise + condition.residual;
  if (closest.miss <= within) return { command: mostTelling(outlook, aimFor(members)) };
  if (lead.anchors.length < FEW_READINGS) return { command: aimFor(members) };

  const approaches = members.map(({ arm }) => closestApproach(outlook, arm, [closest.command, random.pick(farStarts)]));
  const hopeful = members.filter((_, index) => approaches[index].miss <= within);
  if (sum(hopeful, ({ weight }) => weight) > HOPE) {
    return { command: aimFor(normalised(hopeful), approaches[members.indexOf(hopeful[0])].command) };
  }
  const farBeyond = Math.hypot(target.x, target.y) - tolerance > 1.2 * armLength(task.geometry);
  const unlike = farBeyond ? undefined : probe(outlook, elites);
  if (unlike) return { command: unlike };
  // Far from the target, a miss as wide as the tolerance would count for less than a smooth pose.
  const command = aimFor(members, closest.command, clamp(closest.miss, tolerance, armLength(task.geometry)));
  return { command, unreachable: isBorneOut(outlook, closest, within) };
}
