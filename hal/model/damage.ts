import { LimberError } from '../../base/errors.ts';
import { parseDecimal, round } from '../../base/numbers.ts';
import { clamp, degrees, radians } from '../../base/plane.ts';
import type { Angles } from './geometry.ts';

export const FAULT_KINDS = ['stuck', 'offset', 'gain'] as const;

export interface Fault {
  kind: (typeof FAULT_KINDS)[number];
  joint: number;
  /** Radians for `stuck` and `offset`, a factor for `gain`. */
  value: number;
}

export type Damage = readonly Fault[];

/** The 14 damages of Cully et al.'s arm experiment, in the notebook's order. */
export const PAPER_DAMAGES: readonly string[] = [
  ...[5, 4, 3, 2].map((joint) => `stuck:${joint}:45`),
  ...[5, 4, 3, 2].map((joint) => `offset:${joint}:45`),
  ...[5, 4, 3].map((joint) => `stuck:2:45,offset:${joint}:45`),
  ...[5, 4, 3].map((joint) => `stuck:${joint}:45,offset:2:45`),
];

const MAX_GAIN = 10;

/** Where the joints go under a command: `gain·command + offset`, unclamped, or the angle that a joint is stuck at. */
export function applyDamage(damage: Damage, command: Angles): number[] {
  const angles = [...command];
  for (const { kind, joint, value } of damage) if (kind === 'gain') angles[joint] *= value;
  for (const { kind, joint, value } of damage) if (kind === 'offset') angles[joint] += value;
  for (const { kind, joint, value } of damage) if (kind === 'stuck') angles[joint] = value;
  return angles;
}

/** The command that puts the joints at `angles`. Where the damage hides a joint's command, `last` supplies it. */
export function undoDamage(damage: Damage, angles: Angles, last: Angles): number[] {
  const command = [...angles];
  for (const { kind, joint, value } of damage) if (kind === 'offset') command[joint] -= value;
  for (const { kind, joint, value } of damage) {
    if (kind === 'gain' && value !== 0) command[joint] = clamp(command[joint] / value, -Math.PI / 2, Math.PI / 2);
  }
  for (const { kind, joint, value } of damage) {
    if (kind === 'stuck' || (kind === 'gain' && value === 0)) command[joint] = last[joint];
  }
  return command;
}

/** Reads `3`, `none` or `stuck:2:45,gain:0:-1` for an arm with this many joints. */
export function parseDamage(spec: string, joints = 8): Damage {
  const text = spec.trim().toLowerCase();
  if (text === 'none') return [];
  const faults = /^\d+$/.test(text) ? PAPER_DAMAGES[Number(text)] : text;
  if (faults === undefined) throw badDamage(spec, `the paper's damages are numbered 0 to ${PAPER_DAMAGES.length - 1}`);
  const damage = faults.split(/[,;]/).map((fault) => parseFault(fault, spec));
  checkDamage(damage, joints, spec);
  return damage;
}

/** Throws `bad-input` unless each fault fits the arm and is the only one of its kind on its joint. */
export function checkDamage(damage: Damage, joints: number, spec = formatDamage(damage)): void {
  const seen = new Set<string>();
  for (const { kind, joint, value } of damage) {
    checkJoint(joint, joints);
    if (!(Math.abs(value) <= (kind === 'gain' ? MAX_GAIN : Math.PI))) {
      throw badDamage(spec, kind === 'gain' ? `a gain must be within ±${MAX_GAIN}` : 'an angle must be within ±180°');
    }
    if (seen.has(kind + joint)) throw badDamage(spec, `joint ${joint} has two ${kind} faults`);
    seen.add(kind + joint);
  }
}

export function checkJoint(joint: number, joints: number): void {
  if (Number.isInteger(joint) && joint >= 0 && joint < joints) return;
  throw new LimberError('bad-input', `There is no joint ${joint}; joints count from 0 at the base to ${joints - 1}.`);
}

export function formatDamage(damage: Damage): string {
  const format = ({ kind, joint, value }: Fault): string =>
    `${kind}:${joint}:${round(kind === 'gain' ? value : degrees(value), 9)}`;
  return damage.map(format).join(',') || 'none';
}

function parseFault(text: string, spec: string): Fault {
  const [name, joint = '', amount = '', ...rest] = text.split(':').map((part) => part.trim());
  const kind = FAULT_KINDS.find((known) => known === name);
  const value =
    kind === 'gain' ? parseDecimal(amount) : radians(parseDecimal(amount.replace(/(°|º|deg(rees?)?)$/, '')));
  if (!kind || !/^\d+$/.test(joint) || Number.isNaN(value) || rest.length > 0) {
    const forms = 'stuck:JOINT:DEGREES, offset:JOINT:DEGREES or gain:JOINT:FACTOR, with a point for decimals';
    throw badDamage(spec, `expected ${forms}, found "${text.trim()}"`);
  }
  return { kind, joint: Number(joint), value };
}

function badDamage(spec: string, cause: string): LimberError {
  return new LimberError('bad-input', `Bad damage "${spec}": ${cause}.`);
}
