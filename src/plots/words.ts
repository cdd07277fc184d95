import { round } from '../../base/numbers.ts';
import { degrees, type Point } from '../../base/plane.ts';
import { type Fault, parseDamage } from '../../hal/model/damage.ts';
import { MAX_JOINTS } from '../../hal/model/geometry.ts';
import type { Run, RunStatus } from '../api/runs.ts';

/** A number with a true minus sign. */
export function fixed(value: number, decimals: number): string {
  return round(value, decimals).toFixed(decimals).replace('-', '−');
}

function short(value: number, decimals: number): string {
  return String(round(value, decimals)).replace('-', '−');
}

/** A dash stands for no measurement. */
export function centimetres(metres?: number | null): string {
  if (metres === undefined || metres === null) return '–';
  return `${fixed(100 * metres, metres < 0.01 ? 2 : 1)} cm`;
}

export function toleranceWords(metres: number): string {
  return `${short(100 * metres, 3)} cm`;
}

export function pointWords({ x, y }: Point): string {
  return `(${short(x, 3)}, ${short(y, 3)})`;
}

export function percent(share: number): string {
  // Only what is certain reads as certain.
  return share > 0.99 && share < 1 ? `${Math.floor(1000 * share) / 10}%` : `${Math.round(100 * share)}%`;
}

/** With commas. `toLocaleString` would add 15 ms to the start of every command. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function faultWords({ kind, value }: Fault): string {
  if (kind === 'gain') return `gain ${short(value, 2)}`;
  return `${kind === 'stuck' ? 'stuck at' : 'offset by'} ${short(degrees(value), 1)}°`;
}

/** "joint 2 stuck at 45°" for `stuck:2:45`. */
export function damageWords(spec: string): string {
  const faults = parseDamage(spec, MAX_JOINTS).map((fault) => `joint ${fault.joint} ${faultWords(fault)}`);
  return faults.join(', ') || 'none';
}

const OUTCOMES: Record<RunStatus, string> = {
  running: 'Running, after',
  paused: 'Paused after',
  recovered: 'Recovered in',
  exhausted: 'Not recovered in',
  unreachable: 'Found out of reach after',
  cancelled: 'Cancelled after',
  faulted: 'Faulted after',
  interrupted: 'Interrupted after',
};

export function outcomeWords(status: RunStatus, trials: number): string {
  return `${OUTCOMES[status]} ${counted(trials, 'trial')}`;
}

export function runName({ label, strategy, target }: Pick<Run, 'label' | 'strategy' | 'target'>): string {
  return label || `${strategy} to ${pointWords(target)}`;
}

/** In UTC, so that a report reads the same wherever it was written. */
export function timeWords(iso: string): string {
  return `${iso.slice(0, 16).replace('T', ' ')} UTC`;
}
