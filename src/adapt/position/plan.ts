import { clamp, distance } from '../../../base/plane.ts';
import type { Random } from '../../../base/random.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import { angleOfGene } from '../../../hal/model/kinematics.ts';
import { controllerAt, eliteCount, nearestElite } from '../../archive/archive.ts';
import type { Task } from '../strategy.ts';
import { Aim, type Shot } from './aim.ts';
import { type ArmModel, Chain, jointAngles } from './arm-model.ts';
import { isAllowed, type Member } from './ensemble.ts';

/** What the next command is chosen by. */
export interface Outlook {
  task: Task;
  members: Member[];
  /** The likeliest arm. */
  lead: ArmModel;
  /** The arms whose poses the guard may be checking. */
  guarded: ArmModel[];
  /** Whether a command is too like one that gave no measurement. */
  isShunned(command: Angles): boolean;
  random: Random;
}

const ELITES_SAMPLED = 400;
const FAR_STARTS = 24;

function eliteCommand({ archive }: Task, elite: number): number[] {
  return controllerAt(archive, elite).map(angleOfGene);
}

/** Random elites, those that the lead arm takes nearest to the target first. */
function promisingElites({ task, lead, random }: Outlook): Angles[] {
  const chain = new Chain(task.geometry.links.length);
  return Array.from({ length: ELITES_SAMPLED }, () => eliteCommand(task, random.below(eliteCount(task.archive))))
    .map((command) => ({ command, miss: distance(chain.place(lead.parameters, command), task.target) }))
    .sort((a, b) => a.miss - b.miss)
    .map(({ command }) => command);
}

/** The command that comes nearest to giving `arm` these angles. */
function commandFor({ parameters }: ArmModel, angles: Angles): number[] {
  return angles.map((angle, joint) => {
    const gain = parameters[3 * joint + 1];
    return Math.abs(gain) < 0.2 ? angle : clamp((angle - parameters[3 * joint]) / gain, -Math.PI / 2, Math.PI / 2);
  });
}

export function missOf(task: Task, arm: ArmModel, command: Angles): number {
  return distance(new Chain(command.length).predict(arm, command), task.target);
}

/** The valid command that takes one arm nearest to the target, from several starts. It stops at one that hits. */
export function closestCommand(
  task: Task,
  arm: ArmModel,
  starts: readonly Angles[],
): { command: Angles; miss: number } {
  const aim = new Aim(task, [{ arm, weight: 1 }], [arm], 0, 0.003);
  let closest = { command: starts[0], miss: Infinity };
  for (const start of starts) {
    const { command } = aim.refine(start, 25);
    const miss = missOf(task, arm, command);
    if (miss < closest.miss && isAllowed(task.geometry, jointAngles(arm, command))) closest = { command, miss };
    if (closest.miss < task.tolerance / 4) break;
  }
  return closest;
}

/** The share of the ensemble that the guard would let take this command, judged from a few members. */
function chanceAllowed({ task, members, guarded }: Outlook, command: Angles): number {
  const allows = (arm: ArmModel): boolean => isAllowed(task.geometry, jointAngles(arm, command));
  const some = members.filter((_, index) => index % Math.ceil(members.length / 12) === 0);
  const sum = (chosen: Member[]): number => chosen.reduce((total, { weight }) => total + weight, 0);
  return (guarded.every(allows) ? 1 : 0.01) * (0.01 + sum(some.filter(({ arm }) => allows(arm))) / sum(some));
}

export function bestShot(outlook: Outlook, shots: readonly Shot[]): Shot | undefined {
  return shots
    .filter(({ command }) => !outlook.isShunned(command))
    .map((shot) => ({ shot, merit: shot.value + 0.3 * Math.log(chanceAllowed(outlook, shot.command)) }))
    .sort((a, b) => b.merit - a.merit)[0]?.shot;
}

/** The command with the best prospects, and the nearest that the lead arm can come to the target. */
export function plan(outlook: Outlook): { command: Angles; closest: ReturnType<typeof closestCommand> } {
  const { task, members, lead, guarded, random } = outlook;
  const aim = new Aim(task, members, guarded);
  const elites = promisingElites(outlook);
  const intact = eliteCommand(task, nearestElite(task.archive, task.target));
  const tried = lead.anchors.toSorted((a, b) => distance(a.position, task.target) - distance(b.position, task.target));
  const starts = [
    ...new Set([...tried.slice(0, 2), ...lead.anchors.slice(-1)].map(({ command }) => command)),
    commandFor(lead, intact),
    ...elites.slice(0, 2),
  ];
  const scattered = (): Angles => intact.map(() => random.uniform(-1.2, 1.2));
  const farStarts = Array.from({ length: FAR_STARTS }, (_, index) => (index % 2 ? scattered() : elites[2 + 4 * index]));
  const closest = closestCommand(task, lead, [...starts, ...farStarts]);

  const rough = [...starts, closest.command].map((start) => aim.refine(start, 4)).sort((a, b) => b.value - a.value);
  const shots = [...rough, ...rough.slice(0, 2).map(({ command }) => aim.refine(command, 8))];
  let best = bestShot(outlook, shots);
  // Where the good commands are refused or unseen, a measurement from any pose nearby is the way on.
  for (let width = 0.1; !best; width *= 1.5) {
    const shaken = [...shots, ...shots].map(({ command }) =>
      command.map((angle) => clamp(angle + random.normal(width), -Math.PI / 2, Math.PI / 2)),
    );
    best = bestShot(
      outlook,
      shaken.map((command) => aim.refine(command, 1)),
    );
    if (width > 10) best ??= aim.rate(scattered());
  }
  return { command: best.command, closest };
}
