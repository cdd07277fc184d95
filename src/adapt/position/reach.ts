import { distance } from '../../../base/plane.ts';
import type { Angles } from '../../../hal/model/geometry.ts';
import type { Explanation } from './accounts.ts';
import { closestCommand, type Outlook } from './plan.ts';

const LEAST_READINGS = 4;
/** The probability of reaching the target under which a run gives up. */
const HOPE = 0.005;

/**
 * Whether no valid pose reaches the target. Giving up wrongly loses a run, so the model alone is not trusted: two trials
 * must already have come about as near as it says is possible, and nearly all of the ensemble must agree.
 */
export function isOutOfReach(
  { task, members, lead }: Outlook,
  { account, fit }: Explanation,
  closest: { command: Angles; miss: number },
): boolean {
  const { noise, residual } = account.fitter.priors.conditions[fit.condition];
  const within = task.tolerance + noise + residual;
  if (closest.miss <= within || lead.anchors.length < LEAST_READINGS) return false;
  const misses = lead.anchors.map(({ position }) => distance(position, task.target));
  const slack = 3 * noise + 0.005 + 0.02 * closest.miss;
  if (Math.min(...misses) < within || misses.filter((miss) => miss < closest.miss + slack).length < 2) return false;

  const starts = [closest.command, lead.anchors[0].command];
  let hope = 0;
  for (const { arm, weight } of members) {
    if (closestCommand(task, arm, starts).miss <= task.tolerance + noise) hope += weight;
    if (hope > HOPE) return false;
  }
  return true;
}
