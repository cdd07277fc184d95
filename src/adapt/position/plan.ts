import { sort } from 'd3-array';
import { distance } from '../../../base/plane.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import { eliteCount, nearestElite } from '../../archive/archive.ts';
import { Aim, withinRange } from './aim.ts';
import type { ArmModel } from './arm-model.ts';
import type { Member } from './ensemble.ts';
import type { Outlook } from './outlook.ts';

const ELITES_SAMPLED = 300;
/** Gauss-Newton steps for every start, and further ones for the best two. */
const FIRST_STEPS = 4;
const LAST_STEPS = 8;

/** Random elites, those that the lead arm takes nearest to the target first. */
export function promisingElites(outlook: Outlook): Angles[] {
  const { random, task } = outlook;
  const sample = Array.from({ length: ELITES_SAMPLED }, () => outlook.elite(random.below(eliteCount(task.archive))));
  return sort(sample, (command) => outlook.miss(command));
}

/** The command that comes nearest to giving `arm` these angles. */
function commandFor({ parameters }: ArmModel, angles: Angles): number[] {
  return angles.map((angle, joint) => {
    const gain = parameters[3 * joint + 1];
    return Math.abs(gain) < 0.2 ? angle : withinRange((angle - parameters[3 * joint]) / gain);
  });
}

/** Where to refine from: trials made, near which the model is surest, and what the archive suggests. */
export function startsOf(outlook: Outlook, elites: readonly Angles[]): Angles[] {
  const { archive, target } = outlook.task;
  const { anchors } = outlook.lead;
  const nearest = sort(anchors, ({ position }) => distance(position, target)).slice(0, 2);
  return [
    ...new Set([...nearest, ...anchors.slice(-1)].map(({ command }) => command)),
    commandFor(outlook.lead, outlook.elite(nearestElite(archive, target))),
    ...elites.slice(0, 2),
  ];
}

/** The command with the best prospects, over `members`, of coming within `tolerance`. */
export function bestCommand(
  outlook: Outlook,
  members: readonly Member[],
  starts: readonly Angles[],
  tolerance: number,
): Angles {
  const { task, guarded, random } = outlook;
  const aim = new Aim({ ...task, tolerance }, members, guarded);
  const rough = sort(
    starts.map((start) => aim.refine(start, FIRST_STEPS)),
    ({ value }) => -value,
  );
  const shots = [...rough, ...rough.slice(0, 2).map(({ command }) => aim.refine(command, LAST_STEPS))];
  let best = outlook.choose(shots);
  // Where all of these are shunned, a reading from some other pose is the way on.
  for (let width = 0.1; !best && width < 4; width *= 1.5) {
    const shaken = shots.map(({ command }) => command.map((angle) => withinRange(angle + random.normal(width))));
    best = outlook.choose(shaken.flatMap((command) => [aim.rate(command), aim.refine(command, 2)]));
  }
  return best?.command ?? starts[0].map(() => random.uniform(-1, 1));
}
