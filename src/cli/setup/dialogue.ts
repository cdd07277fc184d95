import { InvalidArgumentError } from 'commander';
import { hasCode, LimberError } from '../../../base/errors.ts';
import { radians } from '../../../base/plane.ts';
import type { Lease } from '../../../hal/rig/lease.ts';
import { type JointPosition, jog, positionOf } from '../../setup/jog.ts';
import { note } from '../output.ts';
import { prompt, type RigFlags, type Session } from '../rig-session.ts';
import { angle, oneOf } from './arguments.ts';

export const onTerminal = (): boolean => process.stdin.isTTY === true;

/** Asks until `accept` takes the answer. An empty answer stands for `usual`. */
export async function ask<Value>(
  question: string,
  accept: (answer: string) => Value | Promise<Value>,
  signal: AbortSignal,
  usual?: string,
): Promise<Value> {
  for (;;) {
    const answer = await prompt(`${question}${usual ? ` [${usual}]` : ''} `, signal);
    try {
      return await accept(answer || (usual ?? ''));
    } catch (error) {
      if (!(error instanceof InvalidArgumentError || hasCode(error, 'bad-input', 'refused'))) throw error;
      note(`  ${error.message}`);
    }
  }
}

export function yesOrNo(answer: string): boolean {
  return oneOf(['y', 'yes', 'n', 'no'])(answer).startsWith('y');
}

/** Says early, and why, that a chore cannot be done without --enable. */
export function requireEnable({ rig }: Session, { enable }: RigFlags, why: string): void {
  if (rig.state === 'disabled' && !enable) throw new LimberError('wrong-state', `${why} Add --enable to allow that.`);
}

/** Turns torque on, after saying what servos without feedback will do. */
export async function energise({ rig, enable }: Session, calibrated: boolean): Promise<void> {
  if (rig.state === 'disabled' && !rig.parts.servos.abilities.feedback) {
    const jump = calibrated ? '' : ' Until they are calibrated, each may jump as torque comes on: keep clear.';
    note(`These servos cannot tell where they are, so the arm starts from its rest pose and returns to it.${jump}`);
  }
  await enable();
}

/** Turns a joint by each number of degrees that is typed, until an empty line. */
export async function jogByHand({ rig, signal }: Session, lease: Lease, joint: number): Promise<JointPosition> {
  const step = async (answer: string): Promise<boolean> => {
    if (answer) await jog(rig, lease, joint, lease.command[joint] + radians(angle(answer)), signal);
    return answer !== '';
  };
  for (;;) {
    const position = positionOf(rig, lease, joint);
    if (!(await ask(`  Joint ${joint} is at ${position.degrees}°. Turn it by:`, step, signal))) return position;
  }
}
