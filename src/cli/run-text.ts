import type { Run } from '../api/runs.ts';
import { centimetres, counted, outcomeWords, percent, pointWords, toleranceWords } from '../plots/words.ts';
import { type Attempt, isTrial } from '../runs/run.ts';
import { printable } from './output.ts';

export function attemptText(attempt: Attempt): string {
  if (!isTrial(attempt)) return `  no trial: ${attempt.reason}`;
  const { number, position, distance, missing } = attempt;
  if (!position) return `  trial ${number}: no measurement. ${missing}`;
  return `  trial ${number}: tip at ${pointWords(position)}, ${centimetres(distance ?? 0)} from the target`;
}

export function openingText({ id, label, rig, damage, strategy, target, tolerance }: Run): string {
  const name = label ? `${id} "${label}"` : id;
  return printable(
    `${name}: ${strategy} on ${rig}, damage ${damage}, to within ${toleranceWords(tolerance)} of ${pointWords(target)}`,
  );
}

export function outcomeText({ status, reason, trials, refusals, closest, belief }: Run): string {
  const refused = refusals.length > 0 ? `, besides ${counted(refusals.length, 'refused move')}` : '';
  const lines = [`${outcomeWords(status, trials.length)}${refused}.${reason ? ` ${reason}` : ''}`];
  if (closest) {
    const genes = closest.controller.map((gene) => gene.toFixed(4)).join(', ');
    lines.push(
      `Closest: ${centimetres(closest.distance ?? 0)} in trial ${closest.number}, with the controller [${genes}]`,
    );
  }
  if (belief) lines.push(`Belief: ${belief.summary} (${percent(belief.probability)} likely)`);
  return lines.join('\n');
}
