import { greatest } from 'd3-array';
import { distance } from '../../../base/plane.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import { Aim, withinRange } from './aim.ts';
import { Chain } from './arm-model.ts';
import type { Outlook } from './outlook.ts';

const VARIANTS = 16;
/** The chance of a hit that one unit of disagreement is worth: little until a trial has come close, and then more. */
const CURIOSITY = { seeking: 0.06, arrived: 0.4 };
/** A disagreement of this many times the noise is plain to see; no accuracy is given up for more. */
const PLAIN = 10;

/** That a noisy reading falls within `radius` of the target; a logistic curve stands in for the Gaussian. */
function chanceWithin(radius: number, miss: number, noise: number): number {
  return 1 / (1 + Math.exp((1.7 * (miss - radius)) / noise));
}

/**
 * The surest way to hit is to hold every suspect joint still, which never shows what is wrong with it. So a command is
 * varied in ways that the lead arm hardly notices, and a variant is taken if the arms disagree more about its result and
 * are about as likely to hit.
 */
export function mostTelling(outlook: Outlook, command: Angles): Angles {
  const { task, lead, members, guarded, random } = outlook;
  if (task.settings.archiveOnly) return command;
  const { noise } = outlook.condition;
  const radius = Math.min(task.tolerance, PLAIN * task.settings.expectedNoise);
  const close = Math.max(radius, (PLAIN / 2) * Math.min(noise, task.settings.expectedNoise));
  const chain = new Chain(command.length);
  const centre = { ...chain.predict(lead, command) };
  const levers = command.map((_, joint) => Math.hypot(centre.x - chain.x[joint], centre.y - chain.y[joint]));
  const keepTip = new Aim({ ...task, target: centre }, [{ arm: lead, weight: 1 }], guarded, 0);
  const variants = Array.from({ length: VARIANTS }, () => {
    // Each joint alone would move the tip by `shift`; none turns by more than half a radian.
    const shift = close * random.uniform(0.3, 2);
    const turns = levers.map((lever) => random.pick([-1, 1]) * Math.min(0.5, shift / lever));
    return keepTip.refine(
      command.map((angle, joint) => withinRange(angle + turns[joint])),
      3,
    ).command;
  });

  const arrived = lead.anchors.some(({ position }) => distance(position, task.target) < close);
  const curiosity = arrived ? CURIOSITY.arrived : CURIOSITY.seeking;
  const merit = (variant: Angles): number => {
    let total = 0;
    const usual = { ...chain.predict(lead, variant) };
    for (const { arm, weight } of members) {
      const { x, y } = chain.predict(arm, variant);
      const miss = Math.sqrt((x - task.target.x) ** 2 + (y - task.target.y) ** 2);
      // Slack in a wide tolerance is no reason to spend it, so a hit within the radius counts as well.
      const hit =
        (task.tolerance * chanceWithin(task.tolerance, miss, noise) + radius * chanceWithin(radius, miss, noise)) /
        (2 * radius);
      const apart = ((x - usual.x) ** 2 + (y - usual.y) ** 2) / noise ** 2;
      const disagreement = Math.log1p(Math.min(apart, PLAIN ** 2) / 8);
      total += weight * (hit + curiosity * disagreement);
    }
    return total;
  };
  return greatest([command, ...variants.filter((variant) => outlook.isOpen(variant))], merit) ?? command;
}
