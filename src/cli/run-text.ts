import { round } from '../../base/numbers.ts';
import type { Point } from '../../base/plane.ts';
import type { Run } from '../api/runs.ts';
import { type Attempt, isTrial } from '../runs/run.ts';
import { printable } from './output.ts';

export function centimetres(metres: number): string {
  return `${(100 * metres).toFixed(1)} cm`;
}

export function pointText({ x, y }: Point): string {
  return `(${round(x, 3)}, ${round(y, 3)})`;
}

export function attemptText(attempt: Attempt): string {
  if (!isTrial(attempt)) return `  no trial: ${attempt.reason}`;
  const { number, position, distance, missing } = attempt;
  if (!position) return `  trial ${number}: no measurement. ${missing}`;
  return `  trial ${number}: tip at ${pointText(position)}, ${centimetres(distance ?? 0)} from the target`;
}

export function openingText({ id, label, rig, damage, strategy, target, tolerance }: Run): string {
  const name = label ? `${id} "${label}"` : id;
  return printable(
    `${name}: ${strategy} on ${rig}, damage ${damage}, to within ${centimetres(tolerance)} of ${pointText(target)}`,
  );
}

export function outcomeText({ status, reason, trials, refusals, closest, belief }: Run): string {
  const count = (items: readonly unknown[], noun: string): string =>
    `${items.length} ${noun}${items.length === 1 ? '' : 's'}`;
  const refused = refusals.length > 0 ? ` and ${count(refusals, 'refused move')}` : '';
  const lines = [
    `${status[0].toUpperCase()}${status.slice(1)} after ${count(trials, 'trial')}${refused}.${reason ? ` ${reason}` : ''}`,
  ];
  if (closest) {
    const genes = closest.controller.map((gene) => gene.toFixed(4)).join(', ');
    lines.push(
      `Closest: ${centimetres(closest.distance ?? 0)} in trial ${closest.number}, with the controller [${genes}]`,
    );
  }
  if (belief) lines.push(`Belief: ${belief.summary} (probability ${belief.probability.toFixed(2)})`);
  return lines.join('\n');
}
